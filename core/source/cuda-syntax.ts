import { isOpener, matchingBracket, type Token } from './tokens';

/** Token indexes of `kernel<<<configuration>>>(arguments)`. */
export interface LaunchSite {
  /** The first of the three `<`. */
  open: number;
  /** The first of the three `>`. */
  close: number;
  /** The `)` that ends the arguments. */
  end: number;
}

const spells = (tokens: Token[], index: number, texts: string) =>
  Array.from(texts).every((text, distance) => tokens[index + distance]?.text === text);

/** Visual Studio's formatter writes `<< <`, so only the first two must touch. `operator<< <T>` is not a launch. */
export function opensLaunch(tokens: Token[], index: number): boolean {
  const touches = tokens[index + 1]?.offset === (tokens[index]?.offset ?? 0) + 1;
  return touches && spells(tokens, index, '<<<') && tokens[index - 1]?.text !== 'operator';
}

export function launchAt(tokens: Token[], open: number): LaunchSite | undefined {
  for (let at: number | undefined = open + 3; at !== undefined && at < tokens.length; at++) {
    if (tokens[at]?.text === ';' || opensLaunch(tokens, at)) return undefined;
    if (spells(tokens, at, '>>>(')) {
      const end = matchingBracket(tokens, at + 3);
      return end === undefined ? undefined : { open, close: at, end };
    }
    if (isOpener(tokens[at])) at = matchingBracket(tokens, at);
    if (at === undefined) break;
  }
  return undefined;
}

/** More are a run of comparisons, which would be gone through once for each. */
const MAX_TEMPLATE_DEPTH = 128;

/** From the `>` that ends template arguments back to their `<`. */
function templateStart(tokens: Token[], close: number): number | undefined {
  for (let at: number | undefined = close, depth = 0; at !== undefined && at >= 0; at--) {
    const text = tokens[at]?.text;
    if (text === ';' || depth > MAX_TEMPLATE_DEPTH) break;
    if (text === ')' || text === ']' || text === '}') at = matchingBracket(tokens, at);
    else if (text === '>') depth++;
    else if (text === '<' && (spells(tokens, at - 1, '<<') || spells(tokens, at, '<=')))
      at -= spells(tokens, at, '<=') ? 0 : 1;
    else if (text === '<' && --depth === 0) return at;
    if (at === undefined) break;
  }
  return undefined;
}

const STATEMENT_WORDS = new Set(['if', 'else', 'for', 'while', 'do', 'switch', 'return', 'constexpr']);
const isName = (token: Token | undefined) => token?.kind === 'word' && !STATEMENT_WORDS.has(token.text);

/** The first token of the expression that ends at `last`: `a::b<T>`, `table[i]`, `self->kernel`, `(*pointer)`. */
export function expressionStart(tokens: Token[], last: number): number | undefined {
  let joint: number | undefined;
  for (let at = last; ;) {
    const text = tokens[at]?.text;
    if (text === '>' || text === ']' || text === ')') {
      const start = text === '>' ? templateStart(tokens, at) : matchingBracket(tokens, at);
      if (start === undefined) return joint;
      const before = tokens[start - 1];
      if (text === ')' && !isName(before) && before?.text !== '>' && before?.text !== ']') return start;
      at = start - 1;
      continue;
    }
    if (!isName(tokens[at])) return joint;
    joint = tokens[at - 1]?.text === 'template' ? at - 2 : at - 1;
    if (!['::', '.', '->'].includes(tokens[joint]?.text ?? '')) return at;
    // In `if (x) ::kernel`, the parenthesis is the statement's.
    if (tokens[joint]?.text === '::' && tokens[joint - 1]?.text === ')') return joint;
    at = joint - 1;
  }
}

export interface Declaration {
  name: string;
  nameIndex: number;
  isFunction: boolean;
  /** Token indexes of a definition's braces. */
  body?: { open: number; close: number };
}

/** Words that are followed by parentheses and do not name the function. */
export const DECORATIONS =
  /^(__launch_bounds__|__maxnreg__|__cluster_dims__|__attribute__|__declspec|__align__|alignas|decltype|noexcept|throw|requires)$/;

/** The function or variable that the qualifier at `index`, such as `__global__`, belongs to. */
export function declarationAfter(tokens: Token[], index: number): Declaration | undefined {
  let nameIndex: number | undefined;
  let isFunction = false;
  for (let at: number | undefined = index + 1; at !== undefined && at < tokens.length; at++) {
    const { kind, text } = tokens[at] as Token;
    if (text === 'operator' && !isFunction) {
      [nameIndex, isFunction] = [at, true];
      while (at + 1 < tokens.length && tokens[at + 1]?.text !== '(') at++;
    } else if (text === '(' && !isFunction && !DECORATIONS.test(tokens[at - 1]?.text ?? '')) {
      isFunction = true;
      nameIndex = tokens[at - 1]?.text === '>' ? (templateStart(tokens, at - 1) ?? at) - 1 : at - 1;
    } else if (kind === 'word' && !isFunction && !DECORATIONS.test(text)) {
      nameIndex = at;
    } else if (text === ';' || text === '{' || text === '=') {
      if (nameIndex === undefined) return undefined;
      const close = isFunction && text === '{' ? matchingBracket(tokens, at) : undefined;
      const body = close === undefined ? undefined : { open: at, close };
      return { name: tokens[nameIndex]?.text ?? '', nameIndex, isFunction, body };
    }
    if (isOpener(tokens[at])) at = matchingBracket(tokens, at);
    if (at === undefined) break;
  }
  return undefined;
}
