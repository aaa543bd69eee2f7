import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';

import grpc from '@grpc/grpc-js';
import { load } from '@grpc/proto-loader';

import { inBench, RETAKE } from './programs.js';

/**
 * Starts `retake serve`, recording into `folder`, and connects to it over TCP.
 * @param {string} folder
 */
export async function startService(folder) {
  const flags = ['--listen', '127.0.0.1:0', '--dir', folder, '--json', '--until-stdin-closes'];
  const child = spawn(RETAKE, ['serve', ...flags], { stdio: ['pipe', 'pipe', 'inherit'] });
  const address = JSON.parse((await once(child.stdout, 'data'))[0]).grpc;
  const definition = await load('retake/v1/browser_service.proto', { includeDirs: [inBench('../proto')] });
  const { BrowserService } = /** @type {any} */ (grpc.loadPackageDefinition(definition)).retake.v1;
  const client = new BrowserService(address, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });

  /** @type {(sessionId: string, action: object) => Promise<any>} */
  const act = async (sessionId, action) => {
    const reply = await promisify(client.act.bind(client))({ sessionId, action });
    if (reply.step.error) throw new Error(reply.step.text);
    return reply;
  };

  return {
    pid: child.pid,
    /** @param {string} url */
    async launch(url) {
      const { sessionId } = await act('', { launch: { url } });
      /** @type {(action: object) => Promise<Buffer>} */
      const picture = async (action) => (await act(sessionId, action)).step.screenshot.data;
      return {
        /** @type {(x: number, y: number) => Promise<Buffer>} */
        click: (x, y) => picture({ click: { target: { point: { x, y } } } }),
        /** @param {number} durationMs */
        wait: (durationMs) => picture({ wait: { durationMs } }),
        close: () => act(sessionId, { close: {} }),
      };
    },
    async stop() {
      client.close();
      child.stdin.end();
      await once(child, 'exit');
    },
  };
}
