// A client for Retake.
//
//   const page = await launch('http://localhost:3000');
//   console.log((await page.click({ role: 'button', name: 'Buy' })).text);
//   await page.close();

export { Client, connect, launch } from './client.js';
export { GoldenMismatch, Refused, RetakeError, StepFailed } from './errors.js';
export { Page } from './page.js';
