/** The shell script that makes our folder on a host, and builds and starts the agent there. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { hashOf } from '../../fingerprint';
import { installedPath } from '../../paths';
import { quoteForShell } from '../../process/quoting';
import { UserError } from '../../user-error';
import { settingsFile, type Destination } from './settings';

/** Only a folder with this file in it is ever written to or deleted. */
export const FOLDER_MARKER = '.warpbench-remote';

const FAILURES = {
  setup: [90, 'Its "setup" line failed.', 'Correct "setup"'],
  folder: [91, "Warpbench's folder could not be made there, or is not its own.", 'Choose another "folder"'],
  name: [92, 'The path of its home folder has characters that nvcc cannot cope with.', 'Choose a "folder"'],
  compiler: [
    93,
    'It has no C++17 compiler on its PATH: gcc 9 or clang 9 is the oldest that works.',
    'Install g++, or load it with a "setup" line such as "module load gcc cuda"',
  ],
  system: [94, 'It does not run Linux.', 'Remove it'],
} as const;

/** One text, with our own headers in place of their includes. */
function inlined(file: string, seen = new Set<string>()): string {
  if (seen.has(file)) return '';
  seen.add(file);
  return readFileSync(file, 'utf8')
    .replaceAll('\r', '')
    .replace('#pragma once', '')
    .replace(/^#include "(.*)"$/gm, (_, name: string) => inlined(path.join(path.dirname(file), name), seen));
}

/** `copy` names this machine's part of the folder. The script's input and output go on to the agent. */
export function bootstrapScript({ setup, folder = '.cache' }: Destination, copy: string): string {
  const source = inlined(installedPath('native-kernels', 'remote-agent', 'agent.cpp'));
  const fail = (kind: keyof typeof FAILURES) => `exit ${FAILURES[kind][0]}`;
  const start = `
    ${setup ? `eval ${quoteForShell(setup)} || ${fail('setup')}` : ''}
    [ "$(uname)" = Linux ] || ${fail('system')}
    base=${quoteForShell(`${folder.replace(/^~\//, '')}/warpbench-remote`)}
    case $base in /*) ;; *) base=$HOME/$base ;; esac
    [ -e "$base" ] || { mkdir -p "\${base%/*}" && mkdir -m 700 "$base" && : >"$base/${FOLDER_MARKER}"; }
    [ -O "$base" ] && [ -f "$base/${FOLDER_MARKER}" ] && mkdir -p "$base/${copy}" || ${fail('folder')}
    base=$(CDPATH= cd "$base" >/dev/null && pwd -P)
    case $base in *[!A-Za-z0-9@+./_-]*) ${fail('name')} ;; esac
    agent=$base/${copy}/agent-${hashOf([source, setup], 10)}-$(uname -m)
    for compiler in "$CXX" g++ clang++ c++; do
      [ -x "$agent" ] && break
      command -v "$compiler" >/dev/null || continue
      printf %s "$1" | "$compiler" -std=c++17 -x c++ - -o "$agent.$$" && mv "$agent.$$" "$agent"
    done
    [ -x "$agent" ] || ${fail('compiler')}
    exec "$agent" <&7 >&8 7<&- 8>&-`;
  // `module` exists only in a login shell, and is written for bash. Login scripts must not read what is the agent's.
  const shell = setup ? '"$(command -v bash || echo /bin/sh)" -l' : '/bin/sh';
  return `exec ${shell} -c ${quoteForShell(start)} warpbench ${quoteForShell(source)} 7<&0 8>&1 </dev/null >&2\n`;
}

/** Undefined if the status is not one of the script's own. */
export function bootstrapFailure(host: string, status: number | null, log: string): UserError | undefined {
  const found = Object.entries(FAILURES).find(([, [own]]) => own === status);
  if (!found) return undefined;
  const [kind, [, message, fix]] = found;
  return new UserError(`remote-${kind}`, `${host} cannot be used. ${message}\n${log.trim().slice(-600)}`.trim(), {
    fix: `${fix} in ${settingsFile()}.`,
  });
}
