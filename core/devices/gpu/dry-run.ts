/** Reads what `nvcc --dryrun` prints: variables, and commands written for a POSIX shell. */
import type { Command } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';

/** A plan that only nvcc itself can be trusted to run. The message completes "nvcc ran by itself because". */
export class NotUnderstood extends Error {}

export interface DryRun {
  /** What nvcc adds to its tools' environment. */
  variables: Record<string, string>;
  commands: Command[];
  /** nvcc's own, which it would print on every run. */
  warnings: string;
}

const PIECE = /"((?:[^"\\`]|\\.)*)"|\\(.)|([^\s"'\\`$;&|<>(){}*?[\]~#!]+)|( +)/y;

/** Knows quotes, backslashes and the variables that nvcc has set. Anything else that a shell acts on is refused. */
function splitWords(line: string, variables: Record<string, string>): string[] {
  const expand = (_: string, escaped?: string, name?: string) => {
    const value = escaped ?? (name !== undefined && Object.hasOwn(variables, name) ? variables[name] : undefined);
    if (value === undefined) throw new NotUnderstood(t`its plan uses an unknown variable: ${line}`);
    return value;
  };
  const words: string[] = [];
  let word: string | undefined;
  for (let at = 0; at < line.length; at = PIECE.lastIndex) {
    PIECE.lastIndex = at;
    const [piece, quoted, escaped, bare] = PIECE.exec(line) ?? [];
    if (piece === undefined) throw new NotUnderstood(t`its plan needs a shell for: ${line.slice(at, at + 60)}`);
    const text = quoted?.replace(/\\(["\\$`])|\$(\w*)/g, expand) ?? escaped ?? bare;
    if (text === undefined && word !== undefined) words.push(word);
    word = text === undefined ? undefined : (word ?? '') + text;
  }
  return word === undefined ? words : [...words, word];
}

export function parseDryRun(text: string): DryRun {
  const dryRun: DryRun = { variables: {}, commands: [], warnings: '' };
  for (const line of text.split('\n').filter((own) => own.trim() !== '')) {
    const [, name, value = ''] = /^#\$ (\w+)=(.*)$/.exec(line) ?? [];
    if (/^nvcc warning\b/.test(line)) {
      dryRun.warnings += `${line}\n`;
    } else if (name !== undefined && dryRun.commands.length === 0) {
      dryRun.variables[name] = value;
    } else if (name === undefined && line.startsWith('#$ ')) {
      const [program = '', ...args] = splitWords(line.slice(3), dryRun.variables);
      dryRun.commands.push({ program, args });
    } else {
      throw new NotUnderstood(t`its plan says: ${line}`);
    }
  }
  return dryRun;
}
