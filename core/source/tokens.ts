import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';

export interface Token {
  /** A directive is one token, continuation lines included. Punctuation is one character, except `::` and `->`. */
  kind: 'word' | 'number' | 'string' | 'directive' | 'punctuation';
  text: string;
  offset: number;
}

// Written as runs rather than per-character alternatives, which overflow the regex stack on long input.
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const LINE_COMMENT = String.raw`//[^\\\n]*(?:\\(?:\r?\n)?[^\\\n]*)*`;
const quoted = (quote: string) => String.raw`${quote}[^${quote}\\\n]*(?:\\(?:\r\n|[^])[^${quote}\\\n]*)*${quote}`;
const RAW_STRING = String.raw`(?:u8|[uUL])?R"(?<delimiter>[^\s()\\]{0,16})\([^]*?\)\k<delimiter>"`;
const LETTERS = String.raw`[\w$\u0080-\uffff]*`;
/** gcc's preprocessor writes the Chinese in a name this way. */
const ESCAPED_LETTER = String.raw`\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8})`;
const TOKEN = new RegExp(
  [
    BLOCK_COMMENT,
    LINE_COMMENT,
    String.raw`(?<directive>#(?:[^\\\n/"]+|\\\r?\n|${BLOCK_COMMENT}|${LINE_COMMENT}|${quoted('"')}|[^\n])*)`,
    `(?<string>${RAW_STRING}|${quoted('"')}|${quoted("'")})`,
    String.raw`(?<word>(?:[A-Za-z_$\u0080-\uffff]|${ESCAPED_LETTER})${LETTERS}(?:${ESCAPED_LETTER}${LETTERS})*)`,
    String.raw`(?<number>\.?\d(?:[eEpP][+-]|'\w|[\w.])*)`,
    String.raw`(?<punctuation>::|->|[^\s\\])`,
  ].join('|'),
  'g',
);

/** C++ tokens without comments. Any text can be tokenized; what is malformed is left for the compiler to report. */
export function tokenize(text: string, offsetBase = 0): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const { word, punctuation, number, string, directive } = match.groups ?? {};
    if (!(word ?? punctuation ?? number ?? string ?? directive)) continue;
    const kind = word ? 'word' : punctuation ? 'punctuation' : number ? 'number' : string ? 'string' : 'directive';
    tokens.push({ kind, text: match[0], offset: offsetBase + match.index });
  }
  return tokens;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

export const isOpener = (token: Token | undefined): boolean => token?.kind === 'punctuation' && token.text in CLOSERS;

/** Four times what clang accepts. It keeps every reader's recursion within the stack. */
export const MAX_NESTING = 1024;

export const nestedTooDeeply = (): UserError =>
  new UserError('nested-too-deeply', t`The source is nested more than ${MAX_NESTING} levels deep.`, {
    fix: t`Look for brackets that are never closed.`,
  });

/** For each token the index of its partner plus one, or zero. Each kind of bracket is paired by itself. */
function pairBrackets(tokens: Token[]): Int32Array {
  const partners = new Int32Array(tokens.length);
  const unclosed: number[][] = [[], [], []];
  for (let at = 0; at < tokens.length; at++) {
    const text = tokens[at]?.text ?? '';
    const kind = text.length === 1 ? '([{)]}'.indexOf(text) : -1;
    const opens = kind < 0 ? undefined : unclosed[kind % 3];
    if (!opens) continue;
    if (kind < 3 && opens.push(at) > MAX_NESTING) throw nestedTooDeeply();
    const open = kind < 3 ? undefined : opens.pop();
    if (open !== undefined) [partners[open], partners[at]] = [at + 1, open + 1];
  }
  return partners;
}

const pairings = new WeakMap<Token[], Int32Array>();

/** The index of the bracket that pairs with the one at `index`. The tokens must not change afterwards. */
export function matchingBracket(tokens: Token[], index: number): number | undefined {
  let partners = pairings.get(tokens);
  if (!partners) pairings.set(tokens, (partners = pairBrackets(tokens)));
  const partner = partners[index];
  return partner ? partner - 1 : undefined;
}

/** A function from an offset in `text` to its line, from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

export interface TextEdit {
  offset: number;
  length: number;
  insert: string;
}

/** Edits must not overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  const parts: string[] = [];
  let position = 0;
  for (const { offset, length, insert } of edits.toSorted((a, b) => a.offset - b.offset || a.length - b.length)) {
    parts.push(text.slice(position, offset), insert);
    position = offset + length;
  }
  return parts.join('') + text.slice(position);
}
