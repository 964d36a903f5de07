import type { Command } from '../../protocol/build';

/** True if neither a shell nor nvcc's splitting at commas would change the argument. */
export const isPlainArgument = (argument: string): boolean => /^[\w@+=:./-]+$/.test(argument);

function quoteForWindows(argument: string): string {
  if (/^[^\s"&|<>^]+$/.test(argument)) return argument;
  return `"${argument.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&')}"`;
}

/** To cmd, `\"` opens or closes a quotation like any quote, which can expose its own characters anywhere after it. */
function escapeForCmd(line: string): string {
  const parts = line.split('"');
  return parts.map((part, index) => (index % 2 === 0 ? part.replace(/[&|<>^]/g, '^$&') : part)).join('"');
}

export function quoteForShell(argument: string): string {
  return /^[\w@+=:.,/-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

/** For people to read and paste. Nothing is ever run from this text. */
export function formatCommand({ program, args }: Command, platform: NodeJS.Platform): string {
  const words = [program, ...args];
  return platform === 'win32' ? escapeForCmd(words.map(quoteForWindows).join(' ')) : words.map(quoteForShell).join(' ');
}

export type ResponseSyntax = 'gcc' | 'msvc' | 'link';

/** The text of an `@file`. */
export function responseFileText(args: string[], syntax: ResponseSyntax): string {
  // Without the mark, MSVC reads the file in the system's code page.
  // cl needs an option and its value on one line, and link limits a line to 131,071 characters.
  if (syntax !== 'gcc') return `\uFEFF${args.map(quoteForWindows).join(syntax === 'link' ? '\n' : ' ')}\n`;
  return args.map((argument) => `"${argument.replace(/["\\]/g, '\\$&')}"\n`).join('');
}
