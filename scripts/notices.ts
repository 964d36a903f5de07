/** The licences of other people's code that Warpbench ships, found from what the bundler read. */
import fs from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { z } from 'zod';
import { repositoryRoot } from './run-script';

const names = z.record(z.string(), z.string()).default({});
const manifestSchema = z.object({
  name: z.string(),
  version: z.string(),
  license: z.string(),
  dependencies: names,
  optionalDependencies: names,
});
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;
/** Code of others that a package carries without saying so in its own licence files. */
const CARRIED = ['deps/winpty/LICENSE'];
const RULE = '-'.repeat(80);
const PREFACE = `Warpbench includes the software below.

The desktop packages also include Electron. The licences of Chromium, Node.js and the other parts of Electron are in
LICENSES.chromium.html, beside this file.`;

const manifestOf = (folder: string) =>
  manifestSchema.parse(JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));

function bundledPackages(metafiles: Metafile[]): string[] {
  const files = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = files.flatMap((file) => /^node_modules\/(.*\/node_modules\/)?(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return folders.map((folder) => path.join(repositoryRoot, folder));
}

/** What is installed for the package to use at run time, however indirectly. */
function dependenciesOf(folder: string): string[] {
  const { dependencies, optionalDependencies } = manifestOf(folder);
  return Object.keys({ ...dependencies, ...optionalDependencies })
    .flatMap(
      (name) => [folder, repositoryRoot].map((from) => path.join(from, 'node_modules', name)).find(fs.existsSync) ?? [],
    )
    .flatMap((dependency) => [dependency, ...dependenciesOf(dependency)]);
}

function noticeOf(folder: string): string {
  const { name, version, license } = manifestOf(folder);
  const texts = [...fs.readdirSync(folder).filter((file) => LICENCE_FILE.test(file)), ...CARRIED]
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n').trim());
  if (texts.length === 0) texts.push('The package has no licence file.');
  return [`${RULE}\n${name} ${version} (${license})\n${RULE}`, ...texts].join('\n\n');
}

export function thirdPartyNotices(metafiles: Metafile[]): string {
  const installed = (name: string) => path.join(repositoryRoot, 'node_modules', name);
  const folders = new Set([
    ...bundledPackages(metafiles),
    ...dependenciesOf(repositoryRoot),
    // Monaco's files hold copies of these.
    ...dependenciesOf(installed('monaco-editor')),
    installed('electron'),
  ]);
  return `${[PREFACE, ...[...folders].sort().map(noticeOf)].join('\n\n')}\n`;
}
