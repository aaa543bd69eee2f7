import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/** @param {string} name A path relative to bench/. */
export const inBench = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

export const RETAKE = inBench('../build/retake');

/**
 * Runs a program to its end, and returns its exit status, which must be one of `allowed`.
 * @param {string[]} command
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, allowed?: number[], watch?: (pid: number) => unknown }} [options]
 *   `watch` is called every few milliseconds while it runs.
 * @returns {Promise<number>}
 */
export async function run([program, ...args], { allowed = [0], watch, ...options } = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const watching = watch && setInterval(watch, 2, child.pid ?? 0);
  const [[status], ...output] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  clearInterval(watching);
  if (!allowed.includes(status)) throw new Error(`${program} ${args.join(' ')}: exit ${status}\n${output.join('')}`);
  return status;
}
