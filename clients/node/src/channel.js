// gRPC's calls, as promises.
import grpc from '@grpc/grpc-js';

import { decode, encode, serviceNamed } from './codec.js';
import { Refused } from './errors.js';

export const LARGEST_REPLY = 2 ** 31 - 1;

export class Channel {
  #client;
  #metadata = new grpc.Metadata();

  /**
   * @param {string} address
   * @param {string} token May be empty.
   * @param {boolean | Uint8Array} tls True for the system's authorities, or a PEM file's content.
   */
  constructor(address, token, tls) {
    const authorities = tls instanceof Uint8Array ? Buffer.from(tls) : null;
    const credentials = tls ? grpc.credentials.createSsl(authorities) : grpc.credentials.createInsecure();
    this.#client = new grpc.Client(address, credentials, {
      'grpc.max_receive_message_length': LARGEST_REPLY,
      'grpc.enable_channelz': 0,
      'grpc.enable_http_proxy': /^(unix:|localhost:|127\.|\[::1\])/.test(address) ? 0 : 1,
    });
    if (token) this.#metadata.set('authorization', `Bearer ${token}`);
  }

  /**
   * Gives all the replies. On the wire, a call with one reply is a stream of one.
   * @param {string} service Such as "BrowserService".
   * @param {string} method
   * @param {object} request
   * @returns {Promise<any[]>}
   */
  async call(service, method, request) {
    const { resolvedRequestType: asked, resolvedResponseType: answered } = serviceNamed(service).methods[method];
    if (!asked || !answered) throw new TypeError(`${service} has no ${method}`);
    const bytes = encode(asked, request);
    const path = `/retake.v1.${service}/${method}`;
    const parse = (/** @type {Buffer} */ reply) => decode(answered, reply);
    try {
      return await this.#client.makeServerStreamRequest(path, () => bytes, parse, request, this.#metadata).toArray();
    } catch (error) {
      const { code, details } = /** @type {grpc.ServiceError} */ (error);
      throw code === undefined ? error : new Refused(grpc.status[code], details);
    }
  }

  close() {
    this.#client.close();
  }
}
