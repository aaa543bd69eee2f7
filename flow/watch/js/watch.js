// The entry of the script that watches a person, from an isolated world of each frame.
import { watchKeyboard } from './keyboard.js';
import { watchPointer } from './pointer.js';
import { report } from './report.js';

watchPointer();
watchKeyboard();

// A page that goes back by itself will do so again in a replay.
Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {Event} */ event) => {
  const byPage = Reflect.get(event, 'navigationType') === 'traverse' && !Reflect.get(event, 'userInitiated');
  if (byPage) report({ page_traverses: true });
});
