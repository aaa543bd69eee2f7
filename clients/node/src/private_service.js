// A `retake serve` that belongs to one client.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

import { RetakeError } from './errors.js';

/** RETAKE, or else the package's own program, or else the one on the PATH. */
function findProgram() {
  // The build joins these files into one CommonJS file in dist/.
  const own = path.join(__dirname, '../bin/retake');
  return process.env.RETAKE || (existsSync(own) ? own : 'retake');
}

/**
 * Starts a service, which ends with `stop` or with this process. It does not keep the process alive.
 * @param {readonly string[]} serveArguments
 * @returns {Promise<{ address: string, stop: () => Promise<void> }>}
 */
export async function startPrivateService(serveArguments) {
  const program = findProgram();
  const folder = mkdtempSync(path.join(tmpdir(), 'retake-'));
  const removeFolder = () => {
    process.off('exit', removeFolder);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', removeFolder);
  const flags = ['--listen', `unix:${folder}/grpc`, '--json', '--until-stdin-closes', ...serveArguments];
  const child = spawn(program, ['serve', ...flags], { env: { ...process.env, RETAKE_TOKEN: undefined }, detached: true });
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (errors = (errors + text).slice(-10_000)));
  const ended = once(child, 'close').then(
    () => errors.trim() || `${program} ended without a word`,
    (error) => `cannot start ${program}: ${error.code}. Set RETAKE to its path, or RETAKE_ADDRESS to a running service`,
  );
  ended.then(removeFolder);

  const announcement = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  if (typeof announcement === 'string') throw new RetakeError(announcement);
  const handles = /** @type {{ ref(): void, unref(): void }[]} */ (
    /** @type {unknown} */ ([child, child.stdin, child.stdout, child.stderr])
  );
  for (const handle of handles) handle.unref();
  return {
    address: JSON.parse(announcement[0]).grpc,
    async stop() {
      for (const handle of handles) handle.ref();
      child.kill();
      await ended;
    },
  };
}
