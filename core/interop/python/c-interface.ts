/** Finds the declarations of a library's C functions, and what their comments say about the arrays. */
import { isHeaderFile } from '../../../protocol/file-kinds';
import { withoutDisabledCode } from '../../source/outline';
import type { Source } from '../../source/source-index';
import { closerOf, splitAtCommas, textAt, textsIn } from '../../source/token-ranges';
import { lineFinder, tokenize, type Token } from '../../source/tokens';
import { declaredSizes } from './array-sizes';
import { readParameter, readType, type Aliases, type CType } from './c-types';

export interface Parameter {
  name: string;
  type: CType;
  /** Python allocates it and returns it. */
  isOut: boolean;
  /** Numbers, and names of other parameters. */
  shape?: string[];
  /** The same from its own brackets, as in `float m[16]`. */
  sizes?: string[];
}

export interface CFunction {
  name: string;
  returns: CType;
  /** It returns one of CUDA's error codes. */
  returnsStatus: boolean;
  parameters: Parameter[];
  /** Which parameters it has depends on an `#if`, or on which of several declarations is meant. */
  isUncertain: boolean;
  declaration: string;
  file: string;
  line: number;
}

const NOTE = /\/\*\s*(?:(?:(out)|in|inout)\s*)?(?:\[([^\]]*)\]\s*)?\*\//;

/** Each name that is followed by a parenthesis outside any body, and whether an `extern "C"` block is around it. */
function* functionNames(tokens: Token[]): Generator<{ at: number; isInCBlock: boolean }> {
  let blockEnd = -1;
  for (let at = 0; at < tokens.length; at++) {
    const text = textAt(tokens, at);
    if (text === '(') yield { at: at - 1, isInCBlock: at < blockEnd };
    const opensBlock = text === '{' && textAt(tokens, at - 1) === '"C"';
    if (opensBlock) blockEnd = Math.max(blockEnd, closerOf(tokens, at));
    const isScope = opensBlock || [1, 2].some((back) => textAt(tokens, at - back) === 'namespace');
    if (text === '(' || (text === '{' && !isScope)) at = closerOf(tokens, at);
  }
}

function startOf(tokens: Token[], at: number): number {
  let start = at;
  while (start > 0 && !/^[;{}]$/.test(textAt(tokens, start - 1))) start--;
  return start;
}

function readFunction({ file, text }: Source, tokens: Token[], at: number, aliases: Aliases): Omit<CFunction, 'line'> {
  const offsetOf = (index: number) => tokens[index]?.offset ?? text.length;
  const first = startOf(tokens, at);
  const close = closerOf(tokens, at + 1);
  const list = { first: at + 2, last: close - 1 };
  const ranges = /^(void)?$/.test(textsIn(tokens, list).join('')) ? [] : splitAtCommas(tokens, list);
  const returns = readType(textsIn(tokens, { first, last: at - 1 }), aliases);
  const isMarked = /\/\*\s*cudaError_t\s*\*\//.test(text.slice(offsetOf(first), offsetOf(at)));
  const parameters = ranges.map((range, index) => ({ range, ...readParameter(tokens, range, index, aliases) }));
  const names = parameters.map(({ name }) => name);
  return {
    name: textAt(tokens, at),
    returns,
    returnsStatus: returns.pointers === 0 && (isMarked || /^(enum )?cudaError(_t)?$/.test(returns.base)),
    parameters: parameters.map(({ range, words, ...parameter }) => {
      const [, out, shape] = NOTE.exec(text.slice(offsetOf(range.first), offsetOf(range.last + 1))) ?? [];
      // After a number, such a comment gives its unit.
      if (parameter.type.pointers === 0) return { ...parameter, isOut: false };
      const sizes = declaredSizes(words, aliases, names);
      return { ...parameter, isOut: out !== undefined, shape: shape?.split(',').map((size) => size.trim()), sizes };
    }),
    isUncertain: /^[ \t]*#\s*if/m.test(text.slice(offsetOf(at), offsetOf(close))),
    declaration: text
      .slice(offsetOf(first), offsetOf(close) + 1)
      .replace(/^[ \t]*#.*/gm, '')
      .replace(/\s+/g, ' '),
    file,
  };
}

/** Words before a name that make it a kernel, a method, a call or something else that no symbol is named after. */
const NOT_EXPORTED = /^(__global__|static|template|=)$/;

const signatureOf = ({ returns, parameters }: CFunction) =>
  [returns, ...parameters.map(({ type }) => type)]
    .map(({ base, dtype, lanes, pointers }) => `${dtype ?? base} ${lanes} ${pointers}`)
    .join();

/** The macros that may stand for `extern "C"`. */
const linkageMacros = (sources: Source[]) =>
  sources.flatMap(({ text }) => [...text.matchAll(/#[ \t]*define\s+(\w+)\b.*"C"/g)].map(([, name]) => name));

/** The first of those that are seen to have C linkage, with the comments of the first that has any. */
function chooseAmong(candidates: { declared: CFunction; hasCLinkage: boolean }[]): CFunction[] {
  const linked = candidates.filter(({ hasCLinkage }) => hasCLinkage);
  const [first, ...others] = (linked.length > 0 ? linked : candidates).map(({ declared }) => declared);
  if (!first) return [];
  const isSame = (other: CFunction) => signatureOf(other) === signatureOf(first);
  if (!others.every(isSame)) return [{ ...first, isUncertain: true }];
  const same = [first, ...candidates.map(({ declared }) => declared).filter(isSame)];
  const noted = same.find(({ parameters }) => parameters.some(({ isOut, shape }) => isOut || shape)) ?? first;
  const parameters = noted.parameters.map((parameter, at) => ({
    ...parameter,
    sizes: parameter.sizes ?? same.map((other) => other.parameters[at]?.sizes).find(Boolean),
  }));
  return [{ ...noted, parameters, returnsStatus: same.some(({ returnsStatus }) => returnsStatus) }];
}

/**
 * A header's declaration is preferred to the definition. A symbol that is data, or comes from a macro, has neither.
 * C++ functions may share the name, and their types must not be taken for its own.
 */
export function readInterface(sources: Source[], symbols: string[], aliases: Aliases): CFunction[] {
  const found = new Map<string, Parameters<typeof chooseAmong>[0]>();
  const macros = linkageMacros(sources);
  for (const source of sources.toSorted((a, b) => Number(isHeaderFile(b.file)) - Number(isHeaderFile(a.file)))) {
    const tokens = withoutDisabledCode(tokenize(source.text)).filter(({ kind }) => kind !== 'directive');
    const lineOf = lineFinder(source.text);
    for (const { at, isInCBlock } of functionNames(tokens)) {
      const name = textAt(tokens, at);
      if (!symbols.includes(name)) continue;
      const head = textsIn(tokens, { first: startOf(tokens, at), last: at - 1 });
      if (head.length === 0 || head.at(-1) === '::' || head.some((word) => NOT_EXPORTED.test(word))) continue;
      const hasCLinkage = isInCBlock || head.some((word) => /^"C"$|_API$/.test(word) || macros.includes(word));
      const declared = { ...readFunction(source, tokens, at, aliases), line: lineOf(tokens[at]?.offset ?? 0) };
      if (!found.has(name)) found.set(name, []);
      found.get(name)?.push({ declared, hasCLinkage });
    }
  }
  return [...found.values()].flatMap(chooseAmong);
}
