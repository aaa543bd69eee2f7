// Runs the case that the page's path names, and logs its result.
import * as cases from './cases.js';

const name = location.pathname.slice(1);
const report = (result) => globalThis.say('RESULT', name, JSON.stringify(result));
cases[name].run().then(report, (error) => report(`threw ${error}`));
