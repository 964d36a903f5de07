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
/** Code of others that a package carries without saying so in its own licence files. Sources have it in comments. */
const CARRIED: Record<string, string[]> = {
  'node-pty': ['deps/winpty/LICENSE'],
  'jpeg-js': ['lib/decoder.js', 'lib/encoder.js'],
};
const RULE = '-'.repeat(80);
const PREFACE = `Warpbench includes the software below.

The desktop packages also include Electron. The licences of Chromium, Node.js and the other parts of Electron are in
LICENSES.chromium.html, beside this file.

@vscode/ripgrep holds a build of ripgrep, by Andrew Gallant (Unlicense OR MIT). It is linked with PCRE2 (BSD-3-Clause
WITH PCRE2-exception), with Rust's standard library and the crates that ripgrep's Cargo.lock names, and on Linux with
musl (MIT) and jemalloc (BSD-2-Clause). Its source is at https://github.com/BurntSushi/ripgrep.

The AppImage's runtime and the libraries in its usr/lib, and the Windows installer's NSIS and plug-ins, are added by
electron-builder, unchanged, from https://github.com/electron-userland/electron-builder-binaries.`;

const manifestOf = (folder: string) =>
  manifestSchema.parse(JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));

function bundledPackages(metafiles: Metafile[]): string[] {
  const files = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = files.flatMap((file) => /^node_modules\/(.*\/node_modules\/)?(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return folders.map((folder) => path.join(repositoryRoot, folder));
}

/** What is installed for the package to use at run time. */
function dependenciesOf(folder: string): string[] {
  const { dependencies, optionalDependencies } = manifestOf(folder);
  return Object.keys({ ...dependencies, ...optionalDependencies }).flatMap(
    (name) => [folder, repositoryRoot].map((from) => path.join(from, 'node_modules', name)).find(fs.existsSync) ?? [],
  );
}

function licenceIn(file: string): string {
  const text = fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  if (!file.endsWith('.js')) return text.trim();
  const comments = [...text.matchAll(/\/\*(.*?)\*\//gs)].map(([, comment = '']) => comment.trim());
  return comments.filter((comment) => comment.startsWith('Copyright')).join('\n\n');
}

function noticeOf(folder: string): string {
  const { name, version, license } = manifestOf(folder);
  const texts = [...fs.readdirSync(folder).filter((file) => LICENCE_FILE.test(file)), ...(CARRIED[name] ?? [])]
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    .map(licenceIn);
  if (texts.length === 0) texts.push('The package has no licence file.');
  return [`${RULE}\n${name} ${version} (${license})\n${RULE}`, ...texts].join('\n\n');
}

export function thirdPartyNotices(metafiles: Metafile[]): string {
  const folders = new Set([...bundledPackages(metafiles), ...dependenciesOf(repositoryRoot)]);
  // Some packages, such as Monaco and tar, hold copies of their dependencies that the bundler cannot see.
  for (const folder of folders) for (const dependency of dependenciesOf(folder)) folders.add(dependency);
  folders.add(path.join(repositoryRoot, 'node_modules', 'electron'));
  return `${[PREFACE, ...[...folders].sort().map(noticeOf)].join('\n\n')}\n`;
}
