/** GDB's machine interface, one line at a time. Lines are given with one character for each byte. */

export type MiValue = string | MiValue[] | MiFields;
export interface MiFields {
  [name: string]: MiValue | undefined;
}

export type MiRecord =
  | { kind: 'result' | 'exec' | 'status' | 'notice'; token?: number; name: string; fields: MiFields }
  /** `other` is whatever is not MI, such as the output of a shell command. */
  | { kind: 'console' | 'target' | 'log' | 'other'; text: string }
  | { kind: 'prompt' };

const RECORDS = { '^': 'result', '*': 'exec', '+': 'status', '=': 'notice' } as const;
const STREAMS = { '~': 'console', '@': 'target', '&': 'log' } as const;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', e: '\x1b', f: '\f', v: '\v' };
const MAX_DEPTH = 64;

const fromBytes = (bytes: string) => Buffer.from(bytes, 'latin1').toString('utf8');

class Malformed extends Error {}

class Reader {
  constructor(
    private readonly line: string,
    private at: number,
  ) {}

  get isDone(): boolean {
    return this.at === this.line.length;
  }

  takes(character: string): boolean {
    if (this.line[this.at] !== character) return false;
    this.at++;
    return true;
  }

  /** After its opening quote. */
  string(): string {
    const start = this.at;
    for (; this.line[this.at] !== '"'; this.at += this.line[this.at] === '\\' ? 2 : 1)
      if (this.at >= this.line.length) throw new Malformed();
    const unescaped = this.line
      .slice(start, this.at++)
      .replace(/\\(?:([0-7]{1,3})|([^]))/g, (_, octal: string | undefined, letter: string) =>
        octal ? String.fromCharCode(parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
      );
    return fromBytes(unescaped);
  }

  /** A value with its name, if it has one. */
  item(depth: number): [string, MiValue] {
    const pattern = /([\w-]+)=/y;
    pattern.lastIndex = this.at;
    const [named = '', name = ''] = pattern.exec(this.line) ?? [];
    this.at += named.length;
    if (depth > MAX_DEPTH) throw new Malformed();
    if (this.takes('"')) return [name, this.string()];
    if (this.takes('{')) return [name, Object.fromEntries(this.items('}', depth))];
    // Every item of a list has the same name, which says nothing.
    if (this.takes('[')) return [name, this.items(']', depth).map(([, value]) => value)];
    throw new Malformed();
  }

  private items(closer: string, depth: number): [string, MiValue][] {
    const items: [string, MiValue][] = [];
    while (!this.takes(closer)) {
      if (items.length > 0 && !this.takes(',')) throw new Malformed();
      items.push(this.item(depth + 1));
    }
    return items;
  }
}

function readRecord(line: string): MiRecord {
  if (line.trimEnd() === '(gdb)') return { kind: 'prompt' };
  if (/^[~@&]"/.test(line))
    return { kind: STREAMS[line[0] as keyof typeof STREAMS], text: new Reader(line, 2).string() };
  const [head, token, mark, name = ''] = /^(\d*)([\^*+=])([\w-]+)/.exec(line) ?? [];
  if (!head) throw new Malformed();
  const reader = new Reader(line, head.length);
  const items: [string, MiValue][] = [];
  while (reader.takes(',')) items.push(reader.item(0));
  if (!reader.isDone) throw new Malformed();
  const kind = RECORDS[mark as keyof typeof RECORDS];
  return { kind, token: token ? Number(token) : undefined, name, fields: Object.fromEntries(items) };
}

export function parseMiLine(line: string): MiRecord {
  try {
    return readRecord(line);
  } catch (error) {
    if (error instanceof Malformed) return { kind: 'other', text: `${fromBytes(line)}\n` };
    throw error;
  }
}

/** These three give an empty value for what is missing or of another kind. */
export const textOf = (value: MiValue | undefined): string => (typeof value === 'string' ? value : '');
export const fieldsOf = (value: MiValue | undefined): MiFields =>
  typeof value === 'object' && !Array.isArray(value) ? value : {};
export const listOf = (value: MiValue | undefined): MiFields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

/** One argument of a command, whatever the text holds. */
export function quote(text: string): string {
  const escape = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  // gdb refuses an escaped NUL.
  return `"${text.replaceAll('\0', ' ').replace(/["\\]|[^ -\uffff]/g, escape)}"`;
}
