/** Messages in the user's language. The English in the source is the key. See docs/translating.md. */
import { IntlMessageFormat } from 'intl-messageformat';

export const LANGUAGES = ['en', 'zh-CN'] as const;
export type Language = (typeof LANGUAGES)[number];

/** From English keys to ICU messages. */
export type Catalogue = Record<string, string>;

export interface Translation {
  language: Language;
  messages: Catalogue;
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

function translated(texts: readonly string[], values: unknown[], context?: string): IntlMessageFormat | undefined {
  const translation = globalThis.warpbenchTranslation;
  if (!translation) return undefined;
  const plurals = values.map((value) => (value instanceof Plural ? value.other : undefined));
  const key = messageKey(texts, plurals, context);
  const message = Object.hasOwn(translation.messages, key) && translation.messages[key];
  if (!message) return undefined;
  if (!compiled.has(message)) compiled.set(message, compileMessage(message, translation.language));
  return compiled.get(message);
}

type Value = string | number | bigint | Plural | null | undefined;

/** For English that means two things, such as tAs('noun')`Build`. */
export const tAs =
  (context?: string) =>
  (texts: TemplateStringsArray, ...values: Value[]): string => {
    const message = translated(texts, values, context);
    if (!message) return texts.reduce((sum, text, at) => sum + String(values[at - 1]) + text);
    const shown = values.map((value) => (value instanceof Plural ? figure(value.amount) : String(value)));
    return String(message.format(Object.fromEntries(shown.entries())));
  };

/** t`Cannot open ${file}.` Values are only ever text. */
export const t = tAs();

/** A message as its texts and values in reading order, for values that are elements of a page. */
export function messageParts<T>(texts: TemplateStringsArray, values: (T | Plural)[]): (T | string)[] {
  const message = translated(texts, values);
  const shown = values.map((value) =>
    value instanceof Plural ? (message ? figure(value.amount) : String(value)) : value,
  );
  if (message) return message.formatToParts<T>(Object.fromEntries(shown.entries())).map(({ value }) => value);
  return texts.flatMap((text, at) => [text, ...shown.slice(at, at + 1)]);
}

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
