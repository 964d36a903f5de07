/** Reads the types of C declarations, as far as Python needs them. Source is not preprocessed. */
import { allDeclarations, readDeclarations } from '../../source/declarations';
import { readDeclarator } from '../../source/declarators';
import type { Source } from '../../source/source-index';
import { textsIn, type Range } from '../../source/token-ranges';
import { tokenize, type Token } from '../../source/tokens';

export interface CType {
  /** As written once aliases are followed, such as "unsigned char" or "Filter". */
  base: string;
  /** NumPy's name, for a number or a vector of numbers. */
  dtype?: string;
  /** 4 for a float4. */
  lanes: number;
  pointers: number;
  isConst: boolean;
}

/** What each typedef, macro, enum and constant stands for. Null where the answer depends on an `#if`. */
export type Aliases = Map<string, string[] | null>;

const LONG = process.platform === 'win32' ? '32' : '64';
const DTYPES = new Map(
  Object.entries({
    bool: 'bool',
    _Bool: 'bool',
    char: 'int8',
    short: 'int16',
    int: 'int32',
    long: `int${LONG}`,
    longlong: 'int64',
    __int64: 'int64',
    ssize_t: 'int64',
    ptrdiff_t: 'int64',
    intptr_t: 'int64',
    size_t: 'uint64',
    uintptr_t: 'uint64',
    float: 'float32',
    double: 'float64',
    cudaError_t: 'int32',
  }),
);
/** Python has these in arrays, and cannot pass one by value. */
const ELEMENT_DTYPES = new Map(
  Object.entries({
    half: 'float16',
    __half: 'float16',
    cuComplex: 'complex64',
    cuFloatComplex: 'complex64',
    cuDoubleComplex: 'complex128',
  }),
);
const IGNORED =
  /^(volatile|extern|static|inline|struct|std|::|"C"|_*restrict_*|__(stdcall|cdecl|host__|grid_constant__)|WINAPI|\w+_(API|EXPORT))$/;
const DECORATION = /(__declspec|__attribute__) \((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;

const wordsOf = (text: string) => tokenize(text).map((token) => token.text);

const nameAndBody = (define: string) => define.split(/=(.*)/);

/** The name and value of each constant and enumerator that is outside any function or class. */
function* constantsIn(code: Token[]): Generator<(string | undefined)[]> {
  for (const [declaration, owner] of allDeclarations(readDeclarations(code))) {
    if (declaration.kind !== 'other' || owner) continue;
    const text = textsIn(code, declaration).join(' ');
    if (!/^(\w+ )*(const|constexpr|enum(?! class)) /.test(text)) continue;
    for (const [, name, value] of text.matchAll(/\b(\w+) = ([^,;{}=]+)/g)) yield [name, `(${value})`];
  }
}

/** `definesOfUnits` has a list for each file that is compiled. Only what all of them have overrides the sources. */
export function readAliases(sources: Source[], definesOfUnits: string[][]): Aliases {
  const aliases: Aliases = new Map();
  const learn = (name = '', text = '') => {
    const words = wordsOf(wordsOf(text).join(' ').replace(DECORATION, '')).filter((word) => !IGNORED.test(word));
    aliases.set(name, aliases.has(name) && aliases.get(name)?.join() !== words.join() ? null : words);
  };
  for (const { text } of sources) {
    const tokens = tokenize(text);
    for (const token of tokens) {
      const [, name, body] = /^#\s*define\s+(\w+)(?!\()\b([^]*)/.exec(token.text) ?? [];
      if (name) learn(name, body);
    }
    const plain = tokens.filter(({ kind }) => kind !== 'directive');
    for (const [name, value] of constantsIn(plain)) learn(name, value);
    const code = plain.map((token) => token.text).join(' ');
    for (const [, body, name] of code.matchAll(/\btypedef ([\w *:]+) (\w+) ;/g)) learn(name, body);
    for (const [, name, body] of code.matchAll(/\busing (\w+) = ([\w *:]+) ;/g)) learn(name, body);
    for (const [, base = 'int', name] of code.matchAll(/\btypedef enum [^{;:]*(?:: ([\w :]+))?\{[^}]*\} (\w+) ;/g))
      learn(name, base);
    for (const [, name, base = 'int'] of code.matchAll(/\benum (?:class )?(\w+) (?:: ([\w :]+))?\{/g))
      learn(name, base);
  }
  const defines = [...new Set(definesOfUnits.flat())];
  const isCommon = (define: string) => definesOfUnits.every((own) => own.includes(define));
  for (const [name = '', body = ''] of defines.filter(isCommon).map(nameAndBody)) aliases.set(name, wordsOf(body));
  for (const [name, body] of defines.filter((define) => !isCommon(define)).map(nameAndBody)) learn(name, body);
  return aliases;
}

/** Replaces every alias, except those in `seen`. */
export function expand(words: string[], aliases: Aliases, seen: string[] = []): string[] {
  const parts = words.map((word) => {
    const alias = seen.includes(word) ? undefined : aliases.get(word);
    return alias ? expand(alias, aliases, [...seen, word]) : [word];
  });
  // In `const Pointer`, it is the pointer that is constant and not what it points to.
  const pointerAlias = parts.findIndex((part) => part.length > 1 && part.includes('*'));
  return parts.filter((_, at) => at > pointerAlias || words[at] !== 'const').flat();
}

function numberOf(words: string[]): Pick<CType, 'dtype' | 'lanes'> {
  const sized = words
    .filter((word) => !/^((un)?signed|enum)$/.test(word))
    .join('')
    .replace(/^(short|long|longlong)int$/, '$1');
  const exact = /^(u?int\d+)_t$/.exec(sized)?.[1] ?? ELEMENT_DTYPES.get(sized);
  if (exact) return { dtype: exact, lanes: 1 };
  const [, short, name = sized, lanes = '1'] =
    /^(u)?(char|short|int|long|longlong|float|double)([1-4])?$/.exec(sized) ?? [];
  const dtype = DTYPES.get(name || (words.length > 0 ? 'int' : ''));
  return { dtype: dtype && (short || words.includes('unsigned')) ? `u${dtype}` : dtype, lanes: Number(lanes) };
}

export function readType(written: string[], aliases: Aliases): CType {
  const plain = written
    .join(' ')
    .replace(DECORATION, '')
    .replace(/\[[^\]]*\]( \[[^\]]*\])*/, '*');
  const words = expand(wordsOf(plain), aliases).filter((word) => !IGNORED.test(word));
  const isPointer = (word: string) => word === '*' || word === '&';
  const named = words.filter((word) => word !== 'const' && !isPointer(word));
  const pointee = words.slice(0, words.some(isPointer) ? words.findIndex(isPointer) : undefined);
  const isUncertain = named.some((word) => aliases.get(word) === null);
  return {
    base: isUncertain ? `${named.join(' ')} (defined in several ways)` : named.join(' '),
    ...numberOf(named),
    pointers: words.filter(isPointer).length,
    isConst: pointee.includes('const'),
  };
}

/** The NumPy type of one that can be passed by value. */
export const scalarOf = ({ dtype, lanes, pointers, base }: CType): string | undefined =>
  pointers === 0 && lanes === 1 && !ELEMENT_DTYPES.has(base) ? dtype : undefined;

export function readParameter(
  tokens: Token[],
  range: Range,
  index: number,
  aliases: Aliases,
): { name: string; type: CType; words: string[] } {
  const declarator = readDeclarator(tokens, range, false);
  const words = textsIn(tokens, { first: range.first, last: (declarator?.initializer ?? range.last + 1) - 1 });
  const [name = `argument${index + 1}`] = declarator ? words.splice(declarator.name - range.first, 1) : [];
  return { name, type: readType(words, aliases), words };
}
