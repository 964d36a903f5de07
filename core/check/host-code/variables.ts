/** Finds what a name stands for. Where there is any doubt the answer is that nothing is known. */
import { closerOf, holds, isAssignment, textsIn, topLevel, type Range } from '../../source/token-ranges';
import { expressionStart } from '../../source/cuda-syntax';
import { isOpener, matchingBracket } from '../../source/tokens';
import { remembered, type HostCode } from './host-code';

export interface Variable {
  index: number;
  /** The words before the name. Empty if it is anything but a plain variable. */
  type: string[];
}

const NOT_A_TYPE = /^(return|else|do|case|throw|sizeof|new|delete|goto|and|or|not)$/;
const BUILT_IN_TYPE = /^(const|unsigned|int|long|float|double|char|short|size_t|dim3)$/;

/** The token before the start of the list or statement that `index` is in: a `;`, a `}` or an opening bracket. */
export function boundaryBefore(code: HostCode, index: number): number {
  let at = index - 1;
  for (; at >= 0 && code.text(at) !== ';' && !isOpener(code.tokens[at]); at--) {
    if (code.text(at) === '}' && !/^[,)]$/.test(code.text(at + 1))) break;
    if (/^[)\]}]$/.test(code.text(at))) at = matchingBracket(code.tokens, at) ?? 0;
  }
  return at;
}

export const isTypeWord = (code: HostCode, at: number) =>
  code.tokens[at]?.kind === 'word' && !NOT_A_TYPE.test(code.text(at));

function wordsFrom(code: HostCode, from: number, step: 1 | -1): string[] {
  const words = [];
  for (let at = from; isTypeWord(code, at) || code.text(at) === '::'; at += step) words.push(code.text(at));
  return (step < 0 ? words.reverse() : words).join(' ').replaceAll('std :: ', '').split(' ');
}

/** Whether a type such as `Box<int>` or `decltype(n)` ends at the token. */
function endsCompoundType(code: HostCode, last: number): boolean {
  if (code.text(last) === ')') return code.text((matchingBracket(code.tokens, last) ?? 0) - 1) === 'decltype';
  const first = code.text(last) === '>' ? expressionStart(code.tokens, last) : undefined;
  return first !== undefined && !/&&|[|?]/.test(textsIn(code.tokens, { first, last }).join(''));
}

/** The variable, if this mention of a name could be declaring one. */
export const declaredAt = remembered((code, index): Variable | undefined => {
  const [before, earlier] = [code.text(index - 1), code.text(index - 2)];
  if (isTypeWord(code, index - 1)) return { index, type: wordsFrom(code, index - 1, -1) };
  const isReference =
    before === '&' &&
    (isTypeWord(code, index - 2) || /^[>,]$/.test(earlier) || (earlier === '&' && code.text(index - 3) === 'auto'));
  const isBracketed = earlier === '(' && (before === '*' || (before === '&' && code.text(index + 2) === '='));
  if (isReference || isBracketed || endsCompoundType(code, index - 1) || code.isImported(index))
    return { index, type: [] };
  if (!/^[,{[]$/.test(before)) return undefined;
  const boundary = boundaryBefore(code, index);
  if (code.text(boundary) === '[') {
    const isBound = /^(auto|&)$/.test(code.text(boundary - 1)) || isAssignment(code.tokens, index + 1);
    return isBound ? { index, type: [] } : undefined;
  }
  if (code.text(boundary) === '{' && code.text(boundary - 1) !== '=') {
    const header = textsIn(code.tokens, { first: Math.max(0, boundary - 6), last: boundary - 1 }).join(' ');
    if (/\benum\b[\w :]*$/.test(header)) return { index, type: ['static', 'const', 'int'] };
  }
  const words = wordsFrom(code, boundary + 1, 1);
  if (before !== ',' || words.includes('::') || (words.length < 2 && !BUILT_IN_TYPE.test(words[0] ?? '')))
    return undefined;
  return { index, type: words.filter((word, at) => at < words.length - 1 || BUILT_IN_TYPE.test(word)) };
});

/** The nearest declaration in the function around `index`. A parameter's value is never known. */
export function localVariable(code: HostCode, index: number): Variable | undefined {
  const owner = code.functionAt(index);
  for (let at = index - 1; owner && at >= owner.first; at--) {
    if (code.text(at) === '}' && at > owner.open) {
      const open = matchingBracket(code.tokens, at) ?? at;
      if (code.text(open - 1) !== 'enum' && code.text(open - 2) !== 'enum') at = open;
    }
    const variable = code.text(at) === code.text(index) && declaredAt(code, at);
    if (variable)
      return at < owner.open || code.text(boundaryBefore(code, at)) === '(' ? { index: at, type: [] } : variable;
  }
  return undefined;
}

/** Elsewhere the same name must be something from a header that was not read. */
function seesMembers(code: HostCode, body: Range, use: number): boolean {
  const user = code.functionAt(use);
  const isMethod =
    user && textsIn(code.tokens, { first: user.first, last: user.open }).join('').includes(`::${user.name}(`);
  return holds(body, use) || code.text(use - 1) === '::' || isMethod === true;
}

/** Such a `using` leads to a declaration that was read. */
const importsOwn = (code: HostCode, index: number) => code.isImported(index) && isOwnScope(code, code.text(index - 2));

const declaredOutsideFunctions = remembered((code, firstMention) =>
  code
    .occurrences(code.text(firstMention))
    .filter((at) => !code.functionAt(at) && code.text(boundaryBefore(code, at)) !== '(' && !importsOwn(code, at))
    .flatMap((at) => declaredAt(code, at) ?? []),
);

/** Only a name that is declared once outside functions, whatever the namespace or class, is trusted. */
function globalVariable(code: HostCode, use: number): Variable | undefined {
  const [variable, other] = declaredOutsideFunctions(code, code.occurrences(code.text(use))[0] ?? use);
  if (!variable || other) return undefined;
  const { index, type } = variable;
  const [isStatic, owner] = [type.includes('static'), code.classes.findLast((body) => holds(body, index))];
  const isParameter =
    /^[<,]$/.test(code.text(index - type.length - 1)) &&
    code.text(index - 1) !== ',' &&
    code.text(boundaryBefore(code, index) + 1) === 'template';
  const isOwn = owner
    ? isStatic && seesMembers(code, owner, use)
    : isStatic || isConstant(variable) || code.isWholeProgram;
  return isOwn && !isParameter && !type.includes('extern') ? variable : undefined;
}

export const isConstant = ({ type }: Variable) => type.includes('const') || type.includes('constexpr');

/** What the name at `index` refers to, if that is a plain variable. */
export const variableAt = remembered((code, index): Variable | undefined => {
  const local = code.text(index - 1) === '::' ? undefined : localVariable(code, index);
  const variable = local && !importsOwn(code, local.index) ? local : globalVariable(code, index);
  return variable && variable.type.length > 0 && !variable.type.includes('volatile') ? variable : undefined;
});

/** Whether the program defines a namespace or type of this name. `template <class C>` defines none. */
export const isOwnScope = (code: HostCode, name: string): boolean =>
  code
    .occurrences(name)
    .some(
      (at) => /^(namespace|struct|class|enum)$/.test(code.text(at - 1)) && /^(\{|::?|final)$/.test(code.text(at + 1)),
    );

/** What is in its parentheses or braces, or after its `=`. */
export function initializerOf(code: HostCode, { index }: Variable): Range | undefined {
  const { tokens } = code;
  const start = code.text(index + 1) === '=' ? index + 2 : index + 1;
  if (code.text(start) === '{' || code.text(index + 1) === '(')
    return { first: start + 1, last: closerOf(tokens, start) - 1 };
  if (start === index + 1) return undefined;
  for (const at of topLevel(tokens, { first: start, last: tokens.length - 1 })) {
    if (/^[,;})]$/.test(code.text(at))) return { first: start, last: at - 1 };
  }
  return undefined;
}
