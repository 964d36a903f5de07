/** Turns a file's properties into the command that clangd parses it with. */
import path from 'node:path';
import { flagsFor } from '../../protocol/properties';
import { LAUNCH_HEADER, launchHeader } from '../build/launch-header';
import { Adaptation } from '../compat/adaptation';
import { hashOf } from '../fingerprint';
import { installedPath, posixPath } from '../paths';
import type { Drafts } from '../project/project';
import type { IncludeNode } from '../source/include-graph';
import type { Toolkit } from '../toolchain/toolkit';
import { filesOf, type FileContext } from './codebase';

export interface ClangCommand {
  /** With the program first and the file last. They differ whenever `generated` does. */
  args: string[];
  /** Files that the arguments name, by absolute path, to write first. */
  generated: Record<string, string>;
  /** The user's files that the parse may read. */
  reads: string[];
}

export interface CommandSetting {
  toolkit?: Toolkit;
  /** For generated files. */
  workDir: string;
  /** Open files, which clangd has from the editor. */
  drafts: Drafts;
}

/** clang's CUDA prelude includes these, and gives up on templates if one is missing, as in CUDA 13 or without cuRAND. */
const PRELUDE_HEADERS = ['texture_fetch_functions.h', 'curand_mtgp32_kernel.h'];

const quoted = (file: string) => `"${posixPath(file)}"`;

/** The options among a user's own for gcc, MSVC or nvcc that change what the preprocessor sees. */
function preprocessorOptions(flags: string[]): string[] {
  return flags.flatMap((flag, index) => {
    const [, short, long, joined] = /^(?:[-/]([DUI])|-(isystem|iquote|include)=?)(.*)$/s.exec(flag) ?? [];
    const name = short ?? long;
    return name === undefined ? [] : [`-${name}`, joined || (flags[index + 1] ?? '')];
  });
}

function runtimeFlags({ language }: FileContext, toolkit: Toolkit | undefined): string[] {
  const includeDirs = toolkit?.includeDirs ?? [installedPath('native-kernels', 'cpu-runtime', 'include')];
  const searched = includeDirs.flatMap((folder) => ['-isystem', folder]);
  if (language !== 'cuda') return searched;
  const runtime = toolkit
    ? [`--cuda-path=${toolkit.root}`, '--no-cuda-version-check']
    : ['-nocudainc', '-include', installedPath('native-kernels', 'language', 'cpu_prelude.h')];
  // The device pass has no launch syntax.
  return ['--cuda-host-only', '-nocudalib', '-Xclang', '-fcuda-allow-variadic-functions', ...runtime, ...searched];
}

/** A header may count on what its includers have included before it, such as the book's lock.h on book.h. */
function precedingHeaders({ file, nodes }: FileContext): string[] {
  const leadingHere = new Set([file]);
  for (const reached of leadingHere) {
    for (const { source, edges } of nodes)
      if (edges.some(({ target }) => target === reached)) leadingHere.add(source.file);
  }
  const headers: string[] = [];
  const visited = new Set([file]);
  for (let node = nodes[0]; node && !visited.has(node.source.file);) {
    visited.add(node.source.file);
    const next = node.edges.find(({ target }) => leadingHere.has(target) && (target === file || !visited.has(target)));
    if (!next) break;
    const { includes } = node.source.outline;
    for (const include of includes.slice(0, includes.indexOf(next.include))) {
      const target = node.edges.find((edge) => edge.include === include)?.target;
      // An include may be under a false #if, and one that is missing would end the parse.
      const name = target === undefined ? `<${include.name}>` : quoted(target);
      if (!leadingHere.has(target ?? '')) headers.push(`#if __has_include(${name})\n#include ${name}\n#endif\n`);
    }
    node = nodes.find(({ source }) => source.file === next.target);
  }
  return headers;
}

/** Where clang will look for the includes that a build replaces or repairs, and the file that it should get. */
function redirections(nodes: IncludeNode[], searchedFirst: string): [string, string][] {
  return nodes.flatMap(({ source, edges }) =>
    edges
      .filter(({ found }) => found === 'replaced' || found === 'repaired')
      .map(({ include, target }): [string, string] => [
        path.resolve(include.quoted ? path.dirname(source.file) : searchedFirst, include.name),
        target,
      ]),
  );
}

export function clangCommand(context: FileContext, { toolkit, workDir, drafts }: CommandSetting): ClangCommand {
  const { file, language, settings, nodes } = context;
  const generated: Record<string, string> = {};
  /** Named by content, so that no file changes under a parse. */
  const generate = (name: string, text: string) => {
    const written = path.join(workDir, hashOf([name, text]), name);
    generated[written] = text;
    return written;
  };

  const launchesDir = path.dirname(generate(LAUNCH_HEADER, launchHeader(context.launches)));
  const fallbacks = PRELUDE_HEADERS.map((name) => path.dirname(generate(name, '')));
  const preceding = new Adaptation(nodes, toolkit).editorPrelude + precedingHeaders(context).join('');
  // Through a forwarder, a header finds its own neighbours and not those of the place where it was looked for.
  const redirected = redirections(nodes, launchesDir).map(([name, target]) => ({
    name,
    'external-contents': generate(path.basename(target), `#include ${quoted(target)}\n`),
  }));
  // clang reads only UTF-8.
  const transcoded = nodes
    .map(({ source }) => source)
    .filter((source) => source.differsFromDisk && source.file !== file && !drafts.has(source.file))
    .map((source) => ({
      name: source.file,
      'external-contents': generate('utf8.h', source.text),
      'use-external-name': false,
    }));
  const roots = [...redirected, ...transcoded].map((entry) => ({ type: 'file', ...entry }));

  const args = [
    'clang',
    `-x${language}`,
    '-ferror-limit=0',
    '-w',
    ...(roots.length > 0 ? ['-ivfsoverlay', generate('overlay.json', JSON.stringify({ version: 0, roots }))] : []),
    `-I${launchesDir}`,
    ...Object.entries(context.headers ?? {}).map(([name, text]) => `-I${path.dirname(generate(name, text))}`),
    ...flagsFor('gcc', settings, ['includeDirs', 'defines', ...(language === 'c' ? [] : (['standard'] as const))]),
    `-I${installedPath('native-kernels', 'include')}`,
    ...runtimeFlags(context, toolkit),
    ...preprocessorOptions([
      ...settings['host.extraFlags'],
      ...(language === 'cuda' ? settings['cuda.extraFlags'] : []),
    ]),
    ...[...fallbacks, installedPath('native-kernels', 'compat')].flatMap((folder) => ['-idirafter', folder]),
    ...(preceding ? ['-include', generate('preceding.h', preceding)] : []),
    file,
  ];
  return { args, generated, reads: filesOf(nodes) };
}
