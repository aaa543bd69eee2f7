// A session's actions.
import { createHash } from 'node:crypto';

import { RetakeError, StepFailed } from './errors.js';
import { checkGolden } from './golden.js';
/** @import { Client } from "./client.js" */
/** @import { CheckOptions } from "./golden.js" */
/** @import * as v1 from "./messages.js" */

/**
 * A selector, a point as [x, y], or any target, such as { role: "button", name: "Save" }.
 * @typedef {string | readonly [number, number] | (Omit<v1.TargetInit, 'within'> & { within?: Place })} Place
 */
/** @typedef {Pick<v1.ActionInit, 'settling' | 'dialogs' | 'timeoutMs' | 'withOutline'>} StepOptions */
/**
 * The fields of an action's message, but those that its method takes by position.
 * @template Message
 * @template {string} [Given=never]
 * @typedef {{ [Key in Exclude<keyof Message, Given>]?: Key extends 'target' ? Place : Message[Key] } & StepOptions} Options
 */
/**
 * With `steady`, the date and the random numbers are those of `retake check`, and pictures hide the caret and freeze
 * spinners, as goldens need.
 * @typedef {v1.SettingsInit & { steady?: boolean }} LaunchOptions
 */

const STEADY = {
  startTime: new Date('2025-01-15T10:00:00Z'),
  seed: createHash('sha256').update('retake').digest(),
  stillPictures: true,
};

/** @type {(place?: Place) => v1.TargetInit | undefined} */
function toTarget(place) {
  if (place === undefined) return undefined;
  if (typeof place === 'string') return { selector: place };
  if ('length' in place) return { point: { x: place[0], y: place[1] } };
  return { ...place, within: toTarget(place.within) };
}

/** A browser session. Each action gives its settled step, or rejects with StepFailed or Refused. */
export class Page {
  sessionId = '';
  /**
   * The latest step.
   * @type {v1.Step | undefined}
   */
  step;
  /**
   * For a page that was taken over, the verdict on the replay that led to it.
   * @type {v1.RunResult | undefined}
   */
  replayed;
  #afterClose;
  #isOpen = true;
  #hasRealClock = false;

  /**
   * Use `launch`, or a client's methods.
   * @param {Client} client
   * @param {() => Promise<void>} [afterClose]
   */
  constructor(client, afterClose) {
    this.client = client;
    this.#afterClose = afterClose;
  }

  /**
   * Runs any action: `page.act({ wheel: { deltaY: 120 } })`.
   * @param {v1.ActionInit} action
   */
  async act(action) {
    const step = await this.#send({ action });
    if (step.error) throw new StepFailed(step);
    return step;
  }

  /**
   * Passes on a model's call as it was written. A call to any tool but browser_action closes the browser. A step that
   * failed is given like any other, since its text is what the model should see.
   * @param {string} name
   * @param {string | object} [input]
   */
  callTool(name, input = '') {
    return this.#send({ toolCall: { name, input: typeof input === 'string' ? input : JSON.stringify(input) } });
  }

  /**
   * Compares the latest step's picture with a golden, and rejects with GoldenMismatch if it differs or there is none.
   * @param {string | URL} golden The PNG file.
   * @param {CheckOptions} [options]
   * @returns {Promise<void>}
   */
  async check(golden, options = {}) {
    if (!this.step?.screenshot) throw new RetakeError('the latest step has no picture to check');
    const { screenshot, notHeld } = this.step;
    if (screenshot.premature) throw new RetakeError('the page was still waiting for a style or a script');
    const exact = options.exact ?? (!this.#hasRealClock && notHeld.length === 0);
    const png = await this.client.readBlob(this.sessionId, screenshot.blobId);
    await checkGolden(this.client, png, golden, { ...options, exact });
  }

  /**
   * Starts afresh.
   * @param {string} url
   * @param {LaunchOptions} [options]
   */
  launch(url, { steady, ...settings } = {}) {
    return this.act({ launch: { url, settings: { ...(steady && STEADY), ...settings } } });
  }

  /**
   * @param {Place} target
   * @param {Options<v1.ClickInit, 'target'>} [options]
   */
  click(target, options) {
    return this.#run('click', { target: toTarget(target) }, options);
  }

  /**
   * @param {Place} target
   * @param {Options<v1.HoverInit, 'target'>} [options]
   */
  hover(target, options) {
    return this.#run('hover', { target: toTarget(target) }, options);
  }

  /**
   * @param {Place} from
   * @param {Place} to
   * @param {Options<v1.DragInit, 'from' | 'to'>} [options]
   */
  drag(from, to, options) {
    return this.#run('drag', { from: toTarget(from), to: toTarget(to) }, options);
  }

  /**
   * @param {Place} [target] Default: where the pointer is.
   * @param {Options<v1.MouseDownInit, 'target'>} [options]
   */
  mouseDown(target, options) {
    return this.#run('mouseDown', { target: toTarget(target) }, options);
  }

  /**
   * @param {Place} [target] Default: where the pointer is.
   * @param {Options<v1.MouseUpInit, 'target'>} [options]
   */
  mouseUp(target, options) {
    return this.#run('mouseUp', { target: toTarget(target) }, options);
  }

  /**
   * Turns the mouse wheel by so many CSS pixels.
   * @param {number} deltaX
   * @param {number} deltaY
   * @param {Options<v1.WheelInit, 'deltaX' | 'deltaY'>} [options]
   */
  wheel(deltaX, deltaY, options) {
    return this.#run('wheel', { deltaX, deltaY }, options);
  }

  /**
   * Types into what has the focus. With `secret`, the text is kept out of the transcript.
   * @param {string} text
   * @param {Options<v1.TypeInit, 'text'>} [options]
   */
  type(text, options) {
    return this.#run('type', { text }, options);
  }

  /**
   * Replaces a field's value, or chooses an option.
   * @param {Place} target
   * @param {string} text
   * @param {Options<v1.FillInit, 'target' | 'text'>} [options]
   */
  fill(target, text, options) {
    return this.#run('fill', { target: toTarget(target), text }, options);
  }

  /**
   * @param {string} key Such as "Enter" or "Control+a".
   * @param {Options<v1.PressInit, 'key'>} [options]
   */
  press(key, options) {
    return this.#run('press', { key }, options);
  }

  /**
   * Gives files, by their content, to a file input.
   * @param {Place | undefined} target Without one, the chooser that opened last.
   * @param {v1.UploadFileInit[]} files
   * @param {StepOptions} [options]
   */
  upload(target, files, options) {
    return this.#run('upload', { target: toTarget(target), files }, options);
  }

  /** @param {Options<v1.ScrollDownInit>} [options] */
  scrollDown(options) {
    return this.#run('scrollDown', {}, options);
  }

  /** @param {Options<v1.ScrollUpInit>} [options] */
  scrollUp(options) {
    return this.#run('scrollUp', {}, options);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Options<v1.ScrollToInit, 'position'>} [options]
   */
  scrollTo(x, y, options) {
    return this.#run('scrollTo', { position: { x, y } }, options);
  }

  /**
   * Lets page time pass.
   * @param {number} durationMs
   * @param {StepOptions} [options]
   */
  wait(durationMs, options) {
    return this.#run('wait', { durationMs }, options);
  }

  /**
   * @param {Place} target
   * @param {Options<v1.WaitForInit, 'target'>} [options]
   */
  waitFor(target, options) {
    return this.#run('waitFor', { target: toTarget(target) }, options);
  }

  /**
   * Fails unless the page is, or comes to be, as described: `{ target: '#total', hasText: '12 *' }`.
   * @param {Options<v1.ExpectInit>} expectation
   */
  expect(expectation) {
    return this.#run('expect', {}, expectation);
  }

  /**
   * @param {string} url
   * @param {StepOptions} [options]
   */
  navigate(url, options) {
    return this.#run('navigate', { url }, options);
  }

  /** @param {StepOptions} [options] */
  back(options) {
    return this.#run('back', {}, options);
  }

  /** @param {StepOptions} [options] */
  forward(options) {
    return this.#run('forward', {}, options);
  }

  /** @param {StepOptions} [options] */
  reload(options) {
    return this.#run('reload', {}, options);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {StepOptions} [options]
   */
  resize(width, height, options) {
    return this.#run('resize', { viewport: { width, height } }, options);
  }

  /** @param {Options<v1.TakeScreenshotInit>} [options] */
  screenshot(options) {
    return this.#run('screenshot', {}, options);
  }

  /**
   * Runs a script, or a function with nothing from around it, in the page, and gives its value.
   * @param {string | Function} script
   * @param {Options<v1.EvaluateInit, 'script'>} [options]
   * @returns {Promise<any>}
   */
  async evaluate(script, options) {
    return JSON.parse((await this.#run('evaluate', { script: String(script) }, options)).result);
  }

  /**
   * Gives the roles, names, states and refs of the page, or of one element.
   * @param {Options<v1.ReadOutlineInit>} [options]
   */
  async outline(options) {
    return (await this.#run('outline', {}, options)).outline ?? '';
  }

  /**
   * Lists the tabs, switches to one, or closes one.
   * @param {number} [number] From 1. Default: the current one.
   * @param {Options<v1.ChooseTabInit, 'number'>} [options]
   */
  tab(number, options) {
    return this.#run('tab', { number }, options);
  }

  /**
   * Changes how later requests are answered: mocks, latency, or being offline.
   * @param {Options<v1.ChangeNetworkInit>} change
   */
  network(change) {
    return this.#run('network', {}, change);
  }

  /**
   * Waits for the Storybook story that the page shows.
   * @param {Options<v1.AwaitStoryInit>} [options]
   */
  story(options) {
    return this.#run('story', {}, options);
  }

  /** Closes the browser and finishes the transcript. Closing twice is fine. */
  async close() {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    try {
      if (this.sessionId) await this.#send({ action: { close: {} } });
    } finally {
      await this.#afterClose?.();
    }
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  /**
   * @param {keyof v1.ActionInit} kind
   * @param {object} given
   * @param {StepOptions & { target?: Place }} [options]
   */
  #run(kind, given, { settling, dialogs, timeoutMs, withOutline, target, ...fields } = {}) {
    const message = { target: toTarget(target), ...fields, ...given };
    return this.act({ [kind]: message, settling, dialogs, timeoutMs, withOutline });
  }

  /** @param {v1.ActRequestInit} input */
  async #send(input) {
    const request = { sessionId: this.sessionId, picture: this.client.picture, ...input };
    const [reply] = await this.client.call('BrowserService/Act', request);
    const step = /** @type {v1.Step} */ (reply.step);
    if (step.action?.launch) this.#hasRealClock = step.action.launch.settings?.clock === 'real';
    this.sessionId = reply.sessionId || this.sessionId;
    this.step = step;
    return step;
  }
}
