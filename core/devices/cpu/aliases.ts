/** Finds what each `typedef` and `using` name stands for, and where. */
import { closerOf, holds, textAt, textsIn, type Range } from '../../source/token-ranges';
import type { Token } from '../../source/tokens';

interface Alias {
  type: Range;
  scope: Range;
  /** In a class or a function. A namespace's names can be brought out of it, and so are taken to last. */
  isLocal: boolean;
}

export class Aliases {
  private readonly byName = new Map<string, Alias[]>();

  constructor(private readonly tokens: Token[]) {
    const opens: number[] = [];
    let start: number | undefined;
    for (const [at, { text }] of tokens.entries()) {
      if (text === '{') opens.push(at);
      else if (text === '}') opens.pop();
      else if (text === 'typedef' || text === 'using') start = at;
      if (text !== ';' || start === undefined) continue;
      if (textAt(tokens, start) === 'typedef') this.add(at - 1, { first: start, last: at - 2 }, at, opens.at(-1));
      else if (textAt(tokens, start + 2) === '=')
        this.add(start + 1, { first: start + 3, last: at - 1 }, at, opens.at(-1));
      start = undefined;
    }
  }

  /** The types that the word at `at` may stand for. Each is written before it. */
  meaningsOf(at: number): Range[] {
    const visible = this.byName.get(textAt(this.tokens, at))?.filter(({ scope }) => holds(scope, at)) ?? [];
    const local = visible.findLast(({ isLocal }) => isLocal);
    return (local ? [local] : visible).map(({ type }) => type);
  }

  private add(name: number, type: Range, end: number, open = 0): void {
    const { tokens } = this;
    const header = textsIn(tokens, { first: Math.max(0, open - 2), last: open });
    const isLocal = open > 0 && !header.some((word) => /^(namespace$|")/.test(word));
    const alias = { type, isLocal, scope: { first: end, last: isLocal ? closerOf(tokens, open) : tokens.length } };
    if (!this.byName.get(textAt(tokens, name))?.push(alias)) this.byName.set(textAt(tokens, name), [alias]);
  }
}
