// Builds the client into a package's folder: node build.js FOLDER
// dist/ gets one file of code with its libraries inside, so installing needs no registry, and the types.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { declareMessages, readSchema } from './schema.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const dist = path.resolve(process.argv[2], 'dist');
const work = mkdtempSync(path.join(tmpdir(), 'retake-node-'));
process.on('exit', () => rmSync(work, { recursive: true }));
/** @type {(program: string, ...words: string[]) => unknown} */
const run = (program, ...words) => execFileSync(program, words, { cwd: work, stdio: 'inherit' });

cpSync(path.join(root, 'clients/node/src'), work, { recursive: true });
symlinkSync(path.join(root, 'node_modules'), path.join(work, 'node_modules'));
writeFileSync(path.join(work, 'package.json'), '{"type": "module"}');
const schema = readSchema(path.join(root, 'proto'));
const data = JSON.stringify(schema, (key, value) => (key === 'comment' ? undefined : value));
writeFileSync(path.join(work, 'schema.js'),
  `/** @type {any} */\nexport const SCHEMA = JSON.parse(${JSON.stringify(data)});\n`);
writeFileSync(path.join(work, 'messages.d.ts'), declareMessages(schema));

mkdirSync(dist, { recursive: true });
run(path.join(root, 'node_modules/.bin/tsc'), 'index.js', '--allowJs', '--checkJs', '--strict', '--skipLibCheck',
  '--target', 'esnext', '--module', 'nodenext', '--types', 'node', '--declaration', '--emitDeclarationOnly',
  '--outDir', 'types');
cpSync(path.join(work, 'messages.d.ts'), path.join(dist, 'messages.d.ts'));
// The others describe what is inside, with types from packages that a user lacks.
for (const name of ['index', 'client', 'channel', 'errors', 'golden', 'page']) {
  cpSync(path.join(work, `types/${name}.d.ts`), path.join(dist, `${name}.d.ts`));
}
writeFileSync(path.join(dist, 'index.d.ts'), `/// <reference lib="esnext.disposable" />
${readFileSync(path.join(dist, 'index.d.ts'))}export type { ClientOptions } from './client.js';
export type { CheckOptions } from './golden.js';
export type { LaunchOptions, Place, StepOptions } from './page.js';
export type * from './messages.js';
`);

run('esbuild', 'index.js', '--bundle', '--platform=node', '--format=cjs', '--target=node18', '--log-level=error',
  '--metafile=inputs.json', `--outfile=${path.join(dist, 'index.cjs')}`, '--preserve-symlinks');
const inputs = Object.keys(JSON.parse(readFileSync(path.join(work, 'inputs.json'), 'utf8')).inputs);
const libraries = new Set(inputs.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licenses = [...libraries].sort().map((library) => {
  const folder = path.join(work, library);
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
  return [`${name} ${version}: ${license}`, ...texts.map((file) => readFileSync(path.join(folder, file)))].join('\n\n');
});
writeFileSync(path.join(dist, 'LICENSES.txt'), licenses.join(`\n${'-'.repeat(80)}\n`));
