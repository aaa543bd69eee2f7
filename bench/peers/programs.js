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
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, allowed?: number[] }} [options]
 * @returns {Promise<number>}
 */
export async function run([program, ...args], { allowed = [0], ...options } = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [[status], ...output] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  if (!allowed.includes(status)) throw new Error(`${program} ${args.join(' ')}: exit ${status}\n${output.join('')}`);
  return status;
}
