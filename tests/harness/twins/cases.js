// Every case has a page to itself. Its `run` resolves to `expected` there, with or without Retake, and `headers` are the page's.
export * from './cases/clocks.js';
export * from './cases/jobs.js';
export * from './cases/libraries.js';
export * from './cases/objects.js';
export * from './cases/streams.js';
export * from './cases/timers.js';
