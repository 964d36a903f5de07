/** Finds the messages in the source, and compares the catalogues with them. */
import { readFileSync } from 'node:fs';
import { parseSync, Visitor, type Argument, type TaggedTemplateExpression } from 'oxc-parser';
import { globSync } from 'tinyglobby';
import { compileMessage, messageKey, type Catalogue } from '../protocol/i18n';

export interface Message {
  key: string;
  file: string;
  line: number;
  /** The source of each value. */
  values: string[];
}

/** The name of a file's catalogue: "core-build" for core/build/plan.ts, "renderer-lab" for renderer/features/lab. */
export function areaOf(file: string): string {
  const folders = file.replace('/features/', '/').split('/').slice(0, -1);
  return folders.slice(0, /^(core|renderer)\//.test(file) ? 2 : 1).join('-');
}

export function messagesIn(file: string, source: string): Message[] {
  const messages: Message[] = [];
  const lineOf = (offset: number) => source.slice(0, offset).split('\n').length;

  /** An argument of a call to `name`, if this is one. */
  function textArgument(call: Argument, name: string, at: number): string | undefined {
    if (call.type !== 'CallExpression' || call.callee.type !== 'Identifier' || call.callee.name !== name)
      return undefined;
    const argument = call.arguments[at];
    if (argument?.type === 'Literal' && typeof argument.value === 'string') return argument.value;
    throw new Error(`${file}:${lineOf(call.start)}: ${name} takes its words as plain strings.`);
  }

  function visit({ tag, quasi, start }: TaggedTemplateExpression): void {
    const context = textArgument(tag, 'tAs', 0);
    if (!context && !(tag.type === 'Identifier' && ['t', 'rich'].includes(tag.name))) return;
    const texts = quasi.quasis.map(({ value }) => value.cooked ?? '');
    const plurals = quasi.expressions.map((value) => textArgument(value, 'plural', 2));
    const values = quasi.expressions.map((value) => source.slice(value.start, value.end));
    messages.push({ key: messageKey(texts, plurals, context), file, line: lineOf(start), values });
  }

  new Visitor({ TaggedTemplateExpression: visit }).visit(parseSync(file, source).program);
  return messages;
}

export const sourceFiles = (): string[] =>
  globSync('{protocol,core,cli,electron,renderer}/**/*.{ts,tsx}', { ignore: '**/*.test.ts' }).sort();

export const allMessages = (): Message[] =>
  sourceFiles().flatMap((file) => messagesIn(file, readFileSync(file, 'utf8')));

function placeholdersAgree(key: string, translation: string): boolean {
  const wanted = [...key.matchAll(/\{(\d+)\}/g)].map(([, name = '']) => name);
  try {
    // Formatting fails on bad syntax, and on a placeholder that the English lacks.
    const values = Object.fromEntries(wanted.map((name) => [name, `\0${name}\0`]));
    const text = String(compileMessage(translation, 'zh-CN').format(values));
    const named = (message: string) => String([...new Set(message.match(/\{[a-z]\w*\}/g))].sort());
    return named(text) === named(key) && Object.values(values).every((value) => text.includes(value));
  } catch {
    return false;
  }
}

export interface Fault {
  area: string;
  text: string;
}

export function catalogueFaults(messages: Message[], catalogues: Map<string, Catalogue>): Fault[] {
  const faults: Fault[] = [];
  const used = new Set<string>();
  for (const { key, file, line } of messages) {
    const area = areaOf(file);
    used.add(`${area} ${key}`);
    if (!catalogues.get(area)?.[key]) faults.push({ area, text: `${file}:${line}: untranslated: ${key}` });
  }
  const seen = new Map<string, { area: string; translation: string }>();
  for (const [area, catalogue] of catalogues) {
    for (const [key, translation] of Object.entries(catalogue)) {
      const fault = (kind: string) => faults.push({ area, text: `${area}.json: ${kind}: ${key}` });
      const other = seen.get(key);
      if (!used.has(`${area} ${key}`)) fault('unused');
      if (!translation) continue;
      if (!placeholdersAgree(key, translation)) fault('placeholders differ');
      if (other && other.translation !== translation) fault(`differs from ${other.area}.json`);
      seen.set(key, { area, translation });
    }
  }
  return faults;
}
