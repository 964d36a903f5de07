/** Messages in the user's language. The English in the source is the key. See docs/translating.md. */
import { IntlMessageFormat } from 'intl-messageformat';

export const LANGUAGES = ['en', 'zh-CN'] as const;
export type Language = (typeof LANGUAGES)[number];

/** From English keys to ICU messages. */
export type Catalogue = Record<string, string>;

export interface Translation {
  language: Language;
  messages: Catalogue;
  /** Catalogues that are read only when a message is not among those so far. */
  unread?: Iterator<Catalogue, undefined>;
}

declare global {
  /** Set before any other module runs, so constants can be translated. Without it, everything is in English. */
  var warpbenchTranslation: Translation | undefined;
}

export const language = (): Language => globalThis.warpbenchTranslation?.language ?? 'en';

/** "65,536", in Chinese too. The first use of a locale loads its data, which is a good part of a short build. */
export const figure = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : value.toLocaleString('en-US');

class Plural {
  constructor(
    readonly amount: number,
    readonly one: string,
    readonly other: string,
  ) {}

  toString(): string {
    return (this.amount === 1 ? this.one : this.other).replace('#', figure(this.amount));
  }
}

/** Words of a message that depend on a number, for which `#` stands: t`Found ${plural(n, '# error', '# errors')}.` */
export const plural = (amount: number, one: string, other: string) => new Plural(amount, one, other);

/** "Found {0} errors in {1}." `plurals` has the plural form of each value that has one. */
export function messageKey(texts: readonly string[], plurals: (string | undefined)[], context?: string): string {
  const key = texts.reduce((sum, text, at) => sum + (plurals[at - 1] ?? '#').replace('#', `{${at - 1}}`) + text);
  return context ? `${key} @${context}` : key;
}

// Only dates need this, and it would load the data of every locale, which takes 10 ms.
IntlMessageFormat.resolveLocale = () => undefined;

/** A placeholder with a name, as the error catalogue has, is left for the caller to fill. */
export const compileMessage = (message: string, locale: Language) =>
  new IntlMessageFormat(message.replace(/(?:\{[a-z]\w*\})+/g, "'$&'"), locale, undefined, { ignoreTag: true });

const compiled = new Map<string, IntlMessageFormat>();

function findMessage({ messages, unread }: Translation, key: string): string | undefined {
  while (!Object.hasOwn(messages, key)) {
    const more = unread?.next().value;
    if (!more) return undefined;
    Object.assign(messages, more);
  }
  return messages[key];
}

/** A translator cannot know what a value begins or ends with, which decides whether a space belongs beside it. */
function spacedBetween(before: unknown, text: string, after: unknown): string {
  const endsInPunctuation = typeof before === 'string' && /[。）]$/.test(before);
  const runsIntoLatin = typeof after === 'string' && /^[\w"`]/.test(after) && /[\u4e00-\u9fff]$/.test(text);
  return (endsInPunctuation ? text.replace(/^ /, '') : text) + (runsIntoLatin ? ' ' : '');
}

/** A message as its texts and values in reading order. Values may be elements of a page. */
export function messageParts<T>(texts: TemplateStringsArray, values: (T | Plural)[], context?: string): (T | string)[] {
  const translation = globalThis.warpbenchTranslation;
  const pluralOf = (value: T | Plural) => (value instanceof Plural ? value.other : undefined);
  const message = translation && findMessage(translation, messageKey(texts, values.map(pluralOf), context));
  const shown = values.map((value) =>
    value instanceof Plural ? (message ? figure(value.amount) : String(value)) : value,
  );
  if (!message) return texts.flatMap((text, at) => [text, ...shown.slice(at, at + 1)]);
  if (!/['{]/.test(message)) return [message];
  if (!compiled.has(message)) compiled.set(message, compileMessage(message, translation.language));
  // In boxes, or the formatter would merge those that are text with their neighbours.
  const boxes = Object.fromEntries(shown.map((value, at) => [at, { boxed: value }]));
  const parts = compiled.get(message)?.formatToParts<{ boxed: T | string }>(boxes) ?? [];
  const unboxed = parts.map(({ value }) => (typeof value === 'string' ? value : value.boxed));
  return unboxed.map((part, at) =>
    typeof parts[at]?.value === 'string' ? spacedBetween(unboxed[at - 1], String(part), unboxed[at + 1]) : part,
  );
}

type Value = string | number | bigint | Plural | null | undefined;

/** For English that means two things, such as tAs('noun')`Build`. */
export const tAs =
  (context?: string) =>
  (texts: TemplateStringsArray, ...values: Value[]): string =>
    globalThis.warpbenchTranslation
      ? messageParts(texts, values, context).map(String).join('')
      : texts.reduce((sum, text, at) => sum + String(values[at - 1]) + text);

/** t`Cannot open ${file}.` Values are only ever text. */
export const t = tAs();

/** Whole sentences, one after another. Chinese puts no space between them. */
export const sentences = (...all: (string | false | undefined)[]): string =>
  all
    .filter(Boolean)
    .join(' ')
    .replace(/(?<=[。！？]) /g, '');

/** Statements that share a line: "Built in 1 s, 2 warnings". */
export const clauses = (...all: string[]): string => all.join(language() === 'en' ? ', ' : '，');

/** "a and b". */
export const allOf = (items: readonly string[]): string =>
  items.reduce((others, item) => (others ? t`${others} and ${item}` : item), '');

/** "a or b". */
export const anyOf = (items: readonly string[]): string =>
  items.reduce((others, item) => (others ? t`${others} or ${item}` : item), '');

/** "a, b, c". */
export const listed = (items: readonly (string | number)[]): string => items.join(language() === 'en' ? ', ' : '、');
