import { RetakeCard } from '../card.js';
import { actionLabel } from '../words.js';
import { devotePageTo, endNotice, layOut, linked, listen, notice, serverUrl, showFacts, stateBadge } from './shell.js';
/** @import { Header, PageData, StepStart, TranscriptRecord } from "../types.js" */

/**
 * @param {string} session
 * @param {string} part
 */
export function sessionUrl(session, part) {
  return serverUrl(`/api/sessions/${encodeURIComponent(session)}/${part}`);
}

/**
 * A session on the server, which sends its records from the start and then as they are written.
 * @param {PageData} data
 */
export function livePage({ name }) {
  const { facts, main } = layOut(name, serverUrl('/'));
  const card = new RetakeCard();
  card.pictureUrl = (id) => sessionUrl(name, `pictures/${encodeURIComponent(id)}`);
  card.requestDetail = async (number) => {
    const response = await fetch(sessionUrl(name, `requests/${number}`));
    return response.ok ? response.json() : undefined;
  };
  devotePageTo(card);
  // Notices come after the card, where they move no control.
  main.append(card);

  /** @type {Header} */
  let header = {};
  /** @type {StepStart | undefined} */
  let running;
  let added = 0;
  let opening = true;

  /**
   * @param {string} state
   * @param {string} [fault]
   */
  const caughtUp = (state, fault) => {
    showFacts(facts, header, stateBadge(state));
    card.live = state === 'running';
    card.startStep(card.live ? running : undefined);
    if (opening) card.index = linked().step || (card.live ? added : 1);
    opening = false;
    main.querySelector('.notice:not(.info)')?.remove();
    if (fault) main.append(notice('bad', fault));
    if (state === 'unfinished' && running) {
      const { verb, detail } = actionLabel(running.action);
      main.append(notice('warn', `The transcript stops during step ${running.index}: ${verb} ${detail}`));
    }
  };

  /** @param {TranscriptRecord & { state?: string, fault?: string }} message */
  const receive = ({ header: first, step_start: start, step, end, state, fault }) => {
    header = first ?? header;
    // A new connection repeats what came before.
    if (start && (start.index ?? 0) > added) card.startStep((running = start));
    if (step && (step.index ?? 0) > added) {
      card.addStep(step);
      added = step.index ?? 0;
      running = undefined;
    }
    if (end) main.append(endNotice(end) || '');
    if (state) caughtUp(state, fault);
    return state !== 'finished' && state !== 'damaged';
  };

  listen(sessionUrl(name, 'events'), receive, () => caughtUp('offline'));
}
