import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import iconv from 'iconv-lite';
import { WORDS_VARIABLE } from '../../protocol/app-start';
import type { Command } from '../../protocol/build';

/** By its full path, because Windows looks for a bare name in the working folder first. */
export function systemProgram(name: string, environment: NodeJS.ProcessEnv = process.env): string {
  return path.win32.join(environment.SystemRoot ?? environment.SYSTEMROOT ?? 'C:\\Windows', 'System32', name);
}

/**
 * Windows gives a terminal only to a console program. Electron is none, and joins its parent's console, so cmd starts it.
 * `command` runs our command line, whose words go past cmd in a variable.
 */
export function throughConsole(command: Command, environment: NodeJS.ProcessEnv) {
  const [script, ...words] = command.args;
  return {
    program: systemProgram('cmd.exe', environment),
    args: ['/d', '/v:on', '/c', '!WARPBENCH_PROGRAM!', '!WARPBENCH_SCRIPT!'],
    environment: {
      ...environment,
      WARPBENCH_PROGRAM: `"${command.program}"`,
      WARPBENCH_SCRIPT: `"${script}"`,
      [WORDS_VARIABLE]: JSON.stringify(words),
    },
  };
}

/** chcp's words are translated, and its number is not. */
export const parseCodePage = (output: string): number => Number(/(\d+)\D*$/.exec(output)?.[1]);

let codePage: number | undefined;

/** chcp is started as tools are, so that it has the same kind of console. */
export function consoleCodePage(): number {
  const ask = () => spawnSync(systemProgram('chcp.com'), { windowsHide: true, encoding: 'latin1' }).stdout ?? '';
  return (codePage ??= parseCodePage(ask()));
}

/** One nvcc run mixes cl's lines, in the console's code page, with lines that quote UTF-8 source. */
export function decodeConsoleOutput(bytes: Buffer, findCodePage: () => number): string {
  if (isUtf8(bytes)) return bytes.toString();
  const encoding: string = `cp${findCodePage()}`;
  if (!iconv.encodingExists(encoding)) return bytes.toString();
  const lines = bytes
    .toString('latin1')
    .split('\n')
    .map((line) => Buffer.from(line, 'latin1'));
  return lines.map((line) => (isUtf8(line) ? line.toString() : iconv.decode(line, encoding))).join('\n');
}
