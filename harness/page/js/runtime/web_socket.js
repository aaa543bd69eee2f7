// A WebSocket whose traffic passes through Retake, since CDP cannot intercept one.
import { defineHandlers, defineStates, resolveUrl, scope } from './core.js';
import { fromBase64, openStream, toBase64 } from './streams.js';

/** @typedef {import('./streams.js').StreamEvent} SocketEvent */

const NativeWebSocket = scope.WebSocket;

/**
 * @param {string | ArrayBuffer} data
 * @returns {{data: string, binary?: boolean}}
 */
function encodeMessage(data) {
  return typeof data === 'string' ? { data } : { data: toBase64(new Uint8Array(data)), binary: true };
}

scope.WebSocket = class WebSocket extends EventTarget {
  binaryType = 'blob';
  #url;
  #state = 0;
  #protocol = '';
  #report;
  /** Absent in a replay. @type {globalThis.WebSocket | undefined} */
  #real;
  /** Keeps messages in order behind a Blob that is being read. @type {Promise<unknown> | undefined} */
  #backlog;

  /**
   * @param {string | URL} url
   * @param {string | string[]} [protocols]
   */
  constructor(url, protocols) {
    super();
    this.#url = resolveUrl(url).href.replace(/^http/, 'ws');
    if (!/^wss?:[^#]*$/.test(this.#url)) {
      throw new DOMException(`Failed to construct 'WebSocket': The URL '${url}' is invalid.`, 'SyntaxError');
    }
    this.#report = openStream({ url: this.#url, socket: true }, () => this.#dial(protocols), (event) => this.#deliver(event));
  }

  get url() {
    return this.#url;
  }
  get readyState() {
    return this.#state;
  }
  get protocol() {
    return this.#protocol;
  }
  get extensions() {
    return '';
  }
  get bufferedAmount() {
    return 0;
  }
  get [Symbol.toStringTag]() {
    return 'WebSocket';
  }

  /** @param {any} message */
  send(message) {
    if (this.#state === 0) {
      throw new DOMException("Failed to execute 'send' on 'WebSocket': Still in CONNECTING state.", 'InvalidStateError');
    }
    if (this.#state > 1) return;
    /** @param {string | ArrayBuffer} data */
    const transmit = (data) => {
      this.#report({ type: 'send', ...encodeMessage(data) });
      // The browser would log a send on a socket whose end the page has yet to hear of, and a replay would not.
      if (this.#real?.readyState === 1) this.#real.send(data);
    };
    let data;
    if (message instanceof Blob) data = message.arrayBuffer();
    else if (message instanceof ArrayBuffer) data = message.slice(0);
    else if (!ArrayBuffer.isView(message)) data = `${message}`;
    else data = new Uint8Array(message.buffer, message.byteOffset, message.byteLength).slice().buffer;

    if (!this.#backlog && !(data instanceof Promise)) return transmit(data);
    const backlog = Promise.all([data, this.#backlog]).then(([ready]) => {
      transmit(ready);
      if (this.#backlog === backlog) this.#backlog = undefined;
    });
    this.#backlog = backlog;
  }

  /**
   * @param {number} [code]
   * @param {string} [reason]
   */
  close(code, reason) {
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) {
      throw new DOMException('The close code must be either 1000, or between 3000 and 4999.', 'InvalidAccessError');
    }
    if (this.#state > 1) return;
    this.#state = 2;
    const transmit = () => {
      this.#report({ type: 'send', code: code ?? 1005 });
      this.#real?.close(code, reason);
    };
    if (this.#backlog) void this.#backlog.then(transmit);
    else transmit();
  }

  /** @param {string | string[] | undefined} protocols */
  #dial(protocols) {
    const report = this.#report;
    let real;
    try {
      real = this.#real = /** @type {globalThis.WebSocket} */ (new NativeWebSocket(this.#url, protocols));
    } catch {
      report({ type: 'error' });
      return report({ type: 'close', code: 1006 });
    }
    real.binaryType = 'arraybuffer';
    real.onopen = () => report({ type: 'open', data: this.#real?.protocol });
    real.onmessage = ({ data }) => report({ type: 'receive', ...encodeMessage(data) });
    real.onerror = () => report({ type: 'error' });
    real.onclose = ({ code, reason }) => report({ type: 'close', code, data: reason });
    if (this.#state === 2) real.close();
  }

  /** @param {SocketEvent} event */
  #deliver({ type, data = '', binary, code }) {
    if (type === 'open' && this.#state === 0) {
      [this.#state, this.#protocol] = [1, data];
      this.dispatchEvent(new Event('open'));
    } else if (type === 'receive' && this.#state === 1) {
      const asBlob = this.binaryType === 'blob';
      const message = !binary ? data : asBlob ? new Blob([fromBase64(data)]) : fromBase64(data).buffer;
      this.dispatchEvent(new MessageEvent('message', { data: message, origin: new URL(this.#url).origin }));
    } else if (type === 'error') {
      this.#state = 3;
      this.dispatchEvent(new Event('error'));
    } else if (type === 'close') {
      this.#state = 3;
      this.dispatchEvent(new CloseEvent('close', { code, reason: data, wasClean: code !== 1006 }));
    }
  }
};
defineStates(scope.WebSocket, ['CONNECTING', 'OPEN', 'CLOSING', 'CLOSED']);
defineHandlers(scope.WebSocket, ['open', 'message', 'error', 'close']);
