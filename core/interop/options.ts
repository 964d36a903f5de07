/** Reads compilers' command lines back into properties, from the flags that the properties declare. */
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from '../../protocol/properties';
import type { FlagTarget, PropertyValue } from '../../protocol/property-types';
import { forwardedWords, usualName } from '../project/compiler-options';

/** For a list or a map, the value is what to add. */
export type Assignment = [key: PropertyKey, value: PropertyValue];

export type Compiler = Extract<FlagTarget, 'nvcc' | 'gcc' | 'msvc'>;

export interface ReadOptions {
  assignments: Assignment[];
  /** Those that no property stands for, each with its value if it takes one. */
  others: { compiler: Compiler; words: string[] }[];
}

/** The toggle or choice that a flag comes from. */
export function propertyOfFlag(compiler: Compiler, flag: string): Assignment | undefined {
  for (const key of PROPERTY_KEYS) {
    const { type, flags } = PROPERTIES[key];
    const flagsOf = flags?.[compiler] as ((value: PropertyValue) => string[]) | undefined;
    const values = type.kind === 'choice' ? type.choices : type.kind === 'boolean' ? [true, false] : [];
    const value = values.find((one) => flagsOf?.(one).join(' ') === flag);
    if (value !== undefined) return [key, value];
  }
  return undefined;
}

const NVCC_TAKES_VALUE =
  /^(-(rdc|optf|maxrregcount|X\w+|arch|code|gencode|ccbin|o|odir|m|x|t|cudart|std|include|isystem|Werror|diag-\w+|default-stream|ftz|fmad|prec-\w+)|--(threads|keep-dir|opencc-options|default-stream|diag-\w+|ftz|fmad|prec-\w+|Werror))$/;

export const architecturesIn = (text: string): string[] =>
  text
    .split(/[;\s]+/)
    .flatMap((entry) => entry.match(/sm_\d+[af]?/g) ?? [...new Set(entry.match(/compute_\d+[af]?/g))]);

function nvccProperty(name: string, value: string): Assignment | undefined {
  if (name === '-maxrregcount') return ['cuda.maxRegisters', Number(value)];
  if (name === '-cudart') return ['cuda.runtime', value];
  if (name === '-rdc' || name === '-dc') return ['cuda.relocatable', value !== 'false'];
  if (name === '-Xptxas' && value === '-v') return ['cuda.verbose', true];
  if (/^-(g|O\d)$/.test(name)) return propertyOfFlag('gcc', name);
  if (!/^-(arch|code|gencode)$/.test(name)) return undefined;
  const named = architecturesIn(value);
  return ['cuda.architectures', named.length > 0 ? named : ['auto']];
}

/** `host` is the compiler that nvcc hands options to. */
export function readOptions(words: string[], compiler: Compiler, host: Compiler = compiler): ReadOptions {
  const result: ReadOptions = { assignments: [], others: [] };
  for (let at = 0; at < words.length; at++) {
    const word = compiler === 'msvc' ? (words[at] ?? '').replace(/^-/, '/') : (words[at] ?? '');
    const [, short, rest] = (compiler === 'msvc' ? /^\/([DI])(.*)/s : /^-([DI])=?(.*)/s).exec(word) ?? [];
    const [, written = word, joined] = (compiler === 'nvcc' && !short && /^(-[^=]+)=(.*)/s.exec(word)) || [];
    const name = short ? `-${short}` : usualName(written);
    const takesValue =
      /^-([DIULl]|isystem|include)$|^\/(FI|w[de])$/.test(name) || (compiler === 'nvcc' && NVCC_TAKES_VALUE.test(name));
    const value = rest || (joined ?? (takesValue ? words[++at] : undefined));
    const known =
      propertyOfFlag(compiler, value === undefined ? name : `${name}=${value}`) ??
      (compiler === 'nvcc' ? nvccProperty(name, value ?? '') : undefined);
    if (name === '-D' || name === '-I')
      result.assignments.push([name === '-D' ? 'defines' : 'includeDirs', [value ?? '']]);
    else if (known) result.assignments.push(known);
    else if (name === '-Xcompiler') {
      const inner = readOptions(forwardedWords(value ?? ''), host === 'nvcc' ? 'gcc' : host);
      result.assignments.push(...inner.assignments);
      result.others.push(...inner.others);
    } else result.others.push({ compiler, words: value === undefined ? [name] : [name, value] });
  }
  return result;
}

/** Splits a command line as Windows programs do, where a backslash escapes only a quotation mark. */
export function splitWindowsWords(line: string): string[] {
  // People write "$(OutDir)\" and mean a folder.
  const words = line
    .replace(/\\"(?=\s|$)(?<=(?:^|\s)[^\s"\\]*"[^"]*\\")/g, '"')
    .match(/(?:\\"|"(?:\\"|[^"])*"?|[^\s"])+/g);
  return (words ?? []).map((word) => word.replace(/\\?"/g, (mark) => (mark === '"' ? '' : '"')));
}
