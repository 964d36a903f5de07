/** How nvcc and gcc spell an option and its value. */

/** nvcc has two names for each option. These are the ones that the properties' flags use. */
const USUAL_NAMES = new Map(
  Object.entries({
    '--use_fast_math': '-use_fast_math',
    '--device-debug': '-G',
    '-G0': '-G',
    '--generate-line-info': '-lineinfo',
    '--relocatable-device-code': '-rdc',
    '--maxrregcount': '-maxrregcount',
    '--compiler-options': '-Xcompiler',
    '--linker-options': '-Xlinker',
    '--ptxas-options': '-Xptxas',
    '--gpu-architecture': '-arch',
    '--gpu-code': '-code',
    '--generate-code': '-gencode',
    '--include-path': '-I',
    '--system-include': '-isystem',
    '--pre-include': '-include',
    '--library-path': '-L',
    '--library': '-l',
    '--define-macro': '-D',
    '--undefine-macro': '-U',
    '--compiler-bindir': '-ccbin',
    '--options-file': '-optf',
    '--output-file': '-o',
    '--machine': '-m',
    '--cudart': '-cudart',
    '--std': '-std',
    '-keep': '--keep',
  }),
);

export const usualName = (written: string): string => USUAL_NAMES.get(written) ?? written;

/** nvcc's own options that look like `-lNAME`. */
export const NOT_A_LIBRARY = /^-l(ineinfo|ink|ib|to)$/;

/** The value may follow these with nothing between. */
const JOINS_VALUE = /^(-[DUILl]|(?:-isystem|-iquote|-include)(?!-))=?(.*)/s;

export interface Option {
  /** Empty for a word that is none of the wanted options, and which is then the value. */
  name: string;
  value: string;
  written: string[];
}

/** Finds the `wanted` options, which all take a value, however they are spelled: `-Ia`, `-I a`, `--include-path=a`. */
export function splitOptions(words: string[], wanted: string[]): Option[] {
  const options: Option[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [, start = word, joined] = JOINS_VALUE.exec(word) ?? /^([^=]+)=(.*)/s.exec(word) ?? [];
    const name = usualName(start);
    if (!wanted.includes(name) || NOT_A_LIBRARY.test(word)) options.push({ name: '', value: word, written: [word] });
    else if (start !== word) options.push({ name, value: joined ?? '', written: [word] });
    else options.push({ name, value: words[++at] ?? '', written: words.slice(at - 1, at + 1) });
  }
  return options;
}

/** The arguments in the value of `-Xcompiler`. */
export const forwardedWords = (list: string): string[] => list.match(/[^\s,"]+/g) ?? [];
