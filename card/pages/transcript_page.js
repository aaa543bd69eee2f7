import { RetakeCard } from '../card.js';
import { fill } from '../dom.js';
import { devotePageTo, embeddedPicture, endNotice, layOut, linked, notice, showFacts } from './shell.js';
/** @import { PageData } from "../types.js" */

/**
 * A transcript that the page holds whole.
 * @param {PageData} data
 */
export function transcriptPage({ name, header, steps, requests, seen, caveat, end }) {
  const { facts, main } = layOut(name);
  showFacts(facts, header);
  const card = new RetakeCard();
  card.pictureUrl = embeddedPicture;
  card.requestDetail = async (number) => requests[number];
  devotePageTo(card);
  card.showSteps(steps, seen);
  if (linked().step) card.index = linked().step;
  fill(main, [caveat && notice('warn', caveat), endNotice(end), card]);
}
