// The connection to a service.
import { readFile } from 'node:fs/promises';

import { Channel, LARGEST_REPLY } from './channel.js';
import { Page } from './page.js';
import { startPrivateService } from './private_service.js';
/** @import * as v1 from "./messages.js" */
/** @import { LaunchOptions } from "./page.js" */

/**
 * @typedef {object} ClientOptions
 * @property {string} [address] Default: RETAKE_ADDRESS, or else a private service is started.
 * @property {string} [token] Default: RETAKE_TOKEN.
 * @property {boolean | string} [tls] True for the system's authorities, or the path of a PEM file.
 * @property {readonly string[]} [serveArguments] For a private service, such as ["--dir", "runs"].
 * @property {v1.PictureOptionsInit} [picture] How steps' pictures are returned.
 */

/**
 * Connects to a service, which many pages can share.
 * @param {ClientOptions} [options]
 */
export async function connect({ address, token, tls = false, serveArguments = [], picture } = {}) {
  const authorities = typeof tls === 'string' ? await readFile(tls) : tls;
  const named = address || process.env.RETAKE_ADDRESS;
  const service = named ? { address: named, stop: async () => {} } : await startPrivateService(serveArguments);
  const channel = new Channel(service.address, (token || process.env.RETAKE_TOKEN || '').trim(), authorities);
  return new Client(channel, service.stop, picture);
}

/**
 * Opens a session through a client of its own, which closes with the page.
 * @param {string} url
 * @param {LaunchOptions & ClientOptions} [options]
 */
export async function launch(url, { address, token, tls, serveArguments, picture, ...options } = {}) {
  const client = await connect({ address, token, tls, serveArguments, picture });
  return launched(new Page(client, () => client.close()), url, options);
}

/** @type {(page: Page, url: string, options?: LaunchOptions) => Promise<Page>} */
async function launched(page, url, options) {
  try {
    await page.launch(url, options);
    return page;
  } catch (error) {
    // A failure to close must not hide the error that is on its way.
    await page.close().catch(() => {});
    throw error;
  }
}

export class Client {
  #channel;
  #stop;

  /**
   * Use `connect`.
   * @param {Channel} channel
   * @param {() => Promise<void>} stop
   * @param {v1.PictureOptionsInit} [picture]
   */
  constructor(channel, stop, picture) {
    this.#channel = channel;
    this.#stop = stop;
    /** @type {v1.PictureOptionsInit} */
    this.picture = { maxReplyBytes: LARGEST_REPLY, ...picture };
  }

  /**
   * Makes any call of the API that takes one request, and gives all its replies.
   * @template {keyof v1.Calls} Name
   * @param {Name} name Such as "ReplayService/ListTranscripts".
   * @param {v1.Calls[Name]['request']} request
   * @returns {Promise<v1.Calls[Name]['reply'][]>}
   */
  call(name, request) {
    const [service, method] = name.split('/');
    return this.#channel.call(service, method, request);
  }

  /** A page with no browser yet, for a model that will call launch itself. */
  page() {
    return new Page(this);
  }

  /**
   * Opens a session.
   * @param {string} url
   * @param {LaunchOptions} [options]
   */
  launch(url, options) {
    return launched(this.page(), url, options);
  }

  /**
   * Replays a transcript up to a step, by default as far as it can, and goes on from there.
   * @param {string} name A session's id names its transcript.
   * @param {Omit<v1.TakeOverRequestInit, 'name'>} [options]
   */
  async takeOver(name, options) {
    const request = { name, picture: this.picture, ...options };
    const [{ sessionId, step, run }] = await this.call('ReplayService/TakeOver', request);
    return Object.assign(this.page(), { sessionId, step, replayed: run });
  }

  /**
   * Replays a transcript, and gives the verdict.
   * @param {string} name
   * @param {Omit<v1.ReplayRequestInit, 'name'>} [options]
   * @returns {Promise<v1.RunResult>}
   */
  async replay(name, options) {
    const news = await this.call('ReplayService/Replay', { name, ...options });
    return { .../** @type {v1.RunResult} */ (news.at(-1)?.run), steps: news.flatMap(({ step }) => step ?? []) };
  }

  /**
   * Asks about a run, which may still be going on: for a step, a request, or a script's value as the page then stood.
   * @param {string} name
   * @param {Omit<v1.InspectRequestInit, 'name'>} [question]
   */
  async inspect(name, question) {
    return (await this.call('ReplayService/Inspect', { name, ...question }))[0];
  }

  /**
   * A transcript's file.
   * @param {string} name
   * @returns {Promise<Uint8Array>}
   */
  async fetch(name) {
    return Buffer.concat((await this.call('ReplayService/FetchTranscript', { name })).map(({ data }) => data));
  }

  /**
   * A blob of a transcript, such as a picture or a download.
   * @param {string} name
   * @param {string} blobId
   * @returns {Promise<Uint8Array>}
   */
  async readBlob(name, blobId) {
    return Buffer.concat((await this.call('ReplayService/ReadBlob', { name, blobId })).map(({ data }) => data));
  }

  /** Disconnects, and stops a private service. */
  async close() {
    this.#channel.close();
    await this.#stop();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}
