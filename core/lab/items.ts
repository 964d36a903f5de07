/** Splits source that has not been preprocessed into its declarations. A wrong guess costs a slower compile. */
import { readDeclarators } from '../source/declarators';
import { closerOf, declarationLevel, inside, textAt, textsIn, type Range } from '../source/token-ranges';
import { DECORATIONS, expressionStart } from '../source/cuda-syntax';
import type { Token } from '../source/tokens';

export interface Item extends Range {
  /** The named namespaces around it. */
  scope: string[];
  /** What other code would have to say to use it. */
  names: string[];
  /** Its tokens outside any brackets. */
  head: string[];
  /** Set for a function, brackets included. */
  parameters?: Range;
  body?: Range;
  members: Item[];
}

const RECORD = /^(struct|class|union|enum)$/;

function functionName(tokens: Token[], open: number): string {
  let at = expressionStart(tokens, open - 1) ?? open - 1;
  while (textAt(tokens, at + 1) === '::') at += 2;
  return textAt(tokens, at);
}

function declaredNames(tokens: Token[], { first, last, head, parameters, body }: Item): string[] {
  if (head.includes('operator') || head[0] === 'static_assert') return [];
  if (parameters) return [functionName(tokens, parameters.first)];
  if (head[0] === 'using')
    return head[1] === 'namespace' ? [] : [head[2] === '=' ? (head[1] ?? '') : (head.at(-2) ?? '')];
  const isSpecial = head.some((text) => RECORD.test(text) || /^(typedef|template|namespace)$/.test(text));
  if (!isSpecial) return readDeclarators(tokens, { first, last: last - 1 }).map(({ name }) => textAt(tokens, name));
  const enumerators = body && head.includes('enum') ? textsIn(tokens, body) : [];
  const hidden = head.includes('typedef') && !body ? textsIn(tokens, { first, last }) : [];
  return [...head, ...enumerators, ...hidden].filter((text) => /^\w/.test(text) && !RECORD.test(text));
}

function readItem(tokens: Token[], range: Range, scope: string[]): Item {
  const item: Item = { ...range, scope, names: [], head: [], members: [] };
  let hasInitializer = false;
  /** The head's words, with `struct` for any kind of record. */
  const seen = new Set<string>();
  for (const at of declarationLevel(tokens, range)) {
    const [text, before] = [textAt(tokens, at), textAt(tokens, at - 1)];
    const group = () => ({ first: at, last: closerOf(tokens, at) });
    item.head.push(text);
    seen.add(RECORD.test(text) ? 'struct' : text);
    item.last = at;
    if (text === ';') break;
    if (text === '=' && !seen.has('operator')) hasInitializer = true;
    if (hasInitializer) continue;
    const isPointerDeclarator = /^[*&]$/.test(textAt(tokens, at + 1)) || seen.has('typedef');
    if (text === '(' && !DECORATIONS.test(before) && !isPointerDeclarator) item.parameters ??= group();
    if (text !== '{') continue;
    item.body = group();
    item.last = item.body.last;
    // In `struct ALIGNED(16) Point {`, the parentheses are a macro's.
    if (seen.has('struct') && !/^(\)|const|noexcept)$/.test(before)) delete item.parameters;
    const isMemberInitializer = /^[,{]$/.test(textAt(tokens, item.last + 1));
    if (item.parameters && !isMemberInitializer) break;
  }
  const { body, parameters, head } = item;
  if (body && !parameters && head.some((word) => /^(struct|class|union)$/.test(word)) && !head.includes('enum'))
    item.members = readItems(tokens, inside(body), scope);
  return { ...item, names: declaredNames(tokens, item) };
}

/** `tokens` has no directives. The braces of namespaces and of `extern "C"` belong to no item. */
export function readItems(tokens: Token[], { first, last }: Range, scope: string[] = []): Item[] {
  const items: Item[] = [];
  for (let at = first; at <= last; at++) {
    const ahead = textsIn(tokens, { first: at, last: at + 8 });
    const [, opening, names = ''] = /^((?:inline )?namespace ([\w: ]*)|extern "[^"]*" )\{/.exec(ahead.join(' ')) ?? [];
    if (opening) {
      const open = at + ahead.indexOf('{');
      at = closerOf(tokens, open);
      items.push(...readItems(tokens, inside({ first: open, last: at }), [...scope, ...(names.match(/\w+/g) ?? [])]));
    } else if (/^(public|private|protected|:|;)$/.test(ahead[0] ?? '')) {
      continue;
    } else {
      const item = readItem(tokens, { first: at, last }, scope);
      items.push(item);
      at = item.last;
    }
  }
  return items;
}
