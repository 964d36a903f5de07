/** Writes preprocessed tokens back with changes. */
import { t } from '../../../protocol/i18n';
import type { Place, PlacedToken } from '../../source/preprocessed';
import type { Range } from '../../source/token-ranges';

/** Something that the CPU device will not run. */
export class Refusal extends Error {
  constructor(
    readonly place: Place,
    feature: string,
  ) {
    super(t`The CPU device does not support ${feature}.`);
  }
}

/** Makes the text that follows belong to `place`. */
export const lineMarker = ({ file, line }: Place, flags = ''): string => `\n# ${line} "${file}"${flags}\n`;

/** A `Site` of the runtime. */
export const siteOf = ({ file, line }: Place): string => `{"${file}", ${line}}`;

/** Changes to tokens. None adds or removes a line, so the compiler's messages stay true. */
export class Rewrite {
  private readonly before: string[] = [];
  private readonly instead: (string | undefined)[] = [];
  private readonly after: string[] = [];

  constructor(readonly tokens: PlacedToken[]) {}

  replace(index: number, text: string): void {
    this.instead[index] = text;
  }

  remove(first: number, last = first): void {
    for (let at = first; at <= last; at++) this.replace(at, ' ');
  }

  /** Later calls go outside earlier ones. */
  prepend(index: number, text: string): void {
    this.before[index] = text + (this.before[index] ?? '');
  }

  append(index: number, text: string): void {
    this.after[index] = (this.after[index] ?? '') + text;
  }

  private textOf(index: number): string {
    return (this.before[index] ?? '') + (this.instead[index] ?? this.tokens[index]?.text) + (this.after[index] ?? '');
  }

  /** Tokens with their changes and the gaps before them. */
  render(first = 0, last = this.tokens.length - 1): string {
    let text = '';
    for (let at = first; at <= last; at++) text += this.tokens[at]?.gap + this.textOf(at);
    return text;
  }

  /** A second copy of tokens, on their own lines. It is marked as the system's, so that nothing is warned of twice. */
  excerpt({ first, last }: Range): string {
    return lineMarker(this.tokens[first] as PlacedToken, ' 3') + this.textOf(first) + this.render(first + 1, last);
  }

  /** The same on one line, for use somewhere else. */
  inline(first: number, last: number): string {
    let text = '';
    for (let at = first; at <= last; at++) text += (at > first && this.tokens[at]?.gap ? ' ' : '') + this.textOf(at);
    return text;
  }
}
