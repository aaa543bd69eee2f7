import { serverUrl } from './shell.js';
/** @import { Approvals, RunApproval, RunResult } from "../types.js" */

/** What of a report is approved, and the way to approve more. It sends "change" whenever that may be otherwise. */
export class Approver extends EventTarget {
  /** Why nothing of the report can be approved, or "". */
  obstacle = '';
  /** Whether an approval is under way. */
  busy = false;
  /** @type {Map<string | undefined, RunApproval>} */
  #runs = new Map();
  #fingerprint;
  #questions = 0;
  #lastAnswer = '';

  /**
   * @param {Approvals} approvals As they were when the page was made.
   * @param {string | undefined} fingerprint Names the results to the server. A page without one cannot approve.
   */
  constructor(approvals, fingerprint) {
    super();
    this.#fingerprint = fingerprint;
    this.#take(approvals);
  }

  get hasServer() {
    return !!this.#fingerprint;
  }

  /**
   * @param {RunResult} run
   * @returns {RunApproval}
   */
  stateOf(run) {
    return this.#runs.get(run.name) ?? {};
  }

  /**
   * Whether the run has something left to approve, and nothing is known to stand in the way.
   * @param {RunResult} run
   */
  isPending(run) {
    const { whole, obstacle } = this.stateOf(run);
    return !!run.approve_command && !whole && !obstacle && !this.obstacle;
  }

  /** Asks the server, which looks at the goldens. If it has stopped, the page stays as it is. */
  async refresh() {
    if (!this.#fingerprint) return;
    const question = ++this.#questions;
    const approvals = await fetch(serverUrl(`/api/approvals?report=${this.#fingerprint}`))
      .then((response) => (response.ok ? response.json() : undefined))
      .catch(() => undefined);
    if (approvals && question === this.#questions) this.#take(approvals);
  }

  /**
   * Approves all of the runs, or none.
   * @param {RunResult[]} runs
   * @param {number} [step] The index of the only step to approve.
   * @returns {Promise<{ message?: string, error?: string }>}
   */
  async approve(runs, step) {
    this.#setBusy(true);
    try {
      const response = await fetch(serverUrl('/api/approve'), {
        method: 'POST',
        body: JSON.stringify({ report: this.#fingerprint, runs: runs.map((run) => run.name), step }),
        // Under the page's no-referrer policy a browser would send "Origin: null", which the server refuses.
        referrerPolicy: 'same-origin',
      });
      const answer = await response.json();
      await this.refresh();
      return answer;
    } catch {
      return { error: 'retake show is no longer running. Start it again to see what is approved.' };
    } finally {
      this.#setBusy(false);
    }
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.busy = busy;
    this.dispatchEvent(new Event('change'));
  }

  /** @param {Approvals} approvals */
  #take(approvals) {
    // Drawing the same again would swallow the click that brought the tab to the front.
    const answer = JSON.stringify(approvals);
    if (answer === this.#lastAnswer) return;
    this.#lastAnswer = answer;
    const { runs = [], obstacle = '' } = approvals;
    this.obstacle = obstacle;
    if (!obstacle) this.#runs = new Map(runs.map((run) => [run.name, run]));
    this.dispatchEvent(new Event('change'));
  }
}
