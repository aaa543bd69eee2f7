// An EventSource built on fetch, so that its request is taped like any other and its body is a stream.
import { defineHandlers, defineStates, resolveUrl, scope } from './core.js';
import './streams.js';
import { setTimer } from './timers.js';

const heldFetch = scope.fetch.bind(scope);

scope.EventSource = class EventSource extends EventTarget {
  #url;
  #withCredentials;
  #state = 0;
  #lastEventId = '';
  #retryDelay = 3000;
  #closing = new AbortController();

  /**
   * @param {string | URL} url
   * @param {EventSourceInit} [options]
   */
  constructor(url, options) {
    super();
    this.#url = resolveUrl(url);
    this.#withCredentials = Boolean(options?.withCredentials);
    this.#connect();
  }

  get url() {
    return this.#url.href;
  }
  get withCredentials() {
    return this.#withCredentials;
  }
  get readyState() {
    return this.#state;
  }
  get [Symbol.toStringTag]() {
    return 'EventSource';
  }

  close() {
    this.#state = 2;
    this.#closing.abort();
  }

  async #connect() {
    try {
      const response = await heldFetch(this.#url, {
        headers: { Accept: 'text/event-stream', ...(this.#lastEventId && { 'Last-Event-ID': this.#lastEventId }) },
        credentials: this.#withCredentials ? 'include' : 'same-origin',
        signal: this.#closing.signal,
      });
      if (response.status !== 200 || !/^text\/event-stream/i.test(response.headers.get('content-type'))) {
        this.close();
        return void this.dispatchEvent(new Event('error'));
      }
      this.#state = 1;
      this.dispatchEvent(new Event('open'));
      await this.#read(response.body.getReader(), new URL(response.url).origin);
    } catch {
      // A broken connection is made again, as a finished one is.
    }
    if (this.#state === 2) return;
    this.#state = 0;
    this.dispatchEvent(new Event('error'));
    setTimer(() => this.#state === 0 && this.#connect(), this.#retryDelay);
  }

  /**
   * @param {ReadableStreamDefaultReader<Uint8Array>} reader
   * @param {string} origin That of the last URL, after any redirect.
   */
  async #read(reader, origin) {
    const decoder = new TextDecoder();
    let [unfinished, endedInReturn, type, data] = ['', false, '', ''];
    for (let piece; !(piece = await reader.read()).done; ) {
      /** @type {string} */
      const text = decoder.decode(piece.value, { stream: true });
      const lines = (unfinished + (endedInReturn ? text.replace(/^\n/, '') : text)).split(/\r\n|\r|\n/);
      unfinished = lines.pop() ?? '';
      endedInReturn = text.endsWith('\r');
      for (const line of lines) {
        const [, field, value] = /^([^:]*):? ?(.*)$/s.exec(line) ?? [];
        if (field === 'event') type = value;
        else if (field === 'data') data += `${value}\n`;
        else if (field === 'id' && !value.includes('\0')) this.#lastEventId = value;
        else if (field === 'retry' && /^\d+$/.test(value)) this.#retryDelay = Number(value);
        if (line !== '') continue;
        if (data && this.#state === 1) {
          const details = { data: data.slice(0, -1), lastEventId: this.#lastEventId, origin };
          this.dispatchEvent(new MessageEvent(type || 'message', details));
          await undefined; // Each event is followed by its microtasks.
        }
        [type, data] = ['', ''];
      }
    }
  }
};
defineStates(scope.EventSource, ['CONNECTING', 'OPEN', 'CLOSED']);
defineHandlers(scope.EventSource, ['open', 'message', 'error']);
