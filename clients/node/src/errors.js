/** @import { Comparison, Step } from "./messages.js" */

/** The base of this package's errors. */
export class RetakeError extends Error {
  name = 'RetakeError';
}

/** The service refused a call, or could not be reached. */
export class Refused extends RetakeError {
  name = 'Refused';

  /**
   * @param {string} code A gRPC status, such as "INVALID_ARGUMENT".
   * @param {string} message
   */
  constructor(code, message) {
    super(`${code}: ${message}`);
    this.code = code;
  }
}

/** An action ran and failed. `step` has its picture and its logs. */
export class StepFailed extends RetakeError {
  name = 'StepFailed';

  /** @param {Step} step */
  constructor(step) {
    super(step.error?.message);
    this.step = step;
    // A test runner prints an error's own properties, and a picture is long.
    Object.defineProperty(this, 'step', { enumerable: false });
  }
}

/** A step's picture is not its golden. `comparison` is absent if there is no golden yet. */
export class GoldenMismatch extends RetakeError {
  name = 'GoldenMismatch';

  /**
   * @param {string} message
   * @param {Comparison} [comparison]
   */
  constructor(message, comparison) {
    super(message);
    this.comparison = comparison;
  }
}
