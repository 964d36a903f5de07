/** Writes CMake's language. Whatever a user's text holds, it stays one argument and is never evaluated. */
import path from 'node:path';
import { isInside, posixPath } from '../../paths';

const LINE_COLUMNS = 110;
export const SOURCE_DIR = '${CMAKE_CURRENT_SOURCE_DIR}';

/** For a quoted argument. */
export const escaped = (text: string): string => text.replace(/[\\"$]/g, '\\$&');

/** For one item of a list that may have generator expressions. */
export const escapedItem = (text: string): string =>
  escaped(text).replace(/\\\$<|[>;]/g, (mark) => (mark === '>' ? '$<ANGLE-R>' : mark === ';' ? '\\;' : '$<1:$><'));

/** As CMAKE_CUDA_ARCHITECTURES wants them. */
export const cmakeArchitectures = (names: string[]): string[] =>
  names.map((name) => name.replace(/^sm_(.*)/, '$1-real').replace(/^compute_(.*)/, '$1-virtual'));

export const targetNameOf = (name: string): string =>
  name.replace(/[^\w.+-]+/g, '_').replace(/^(all|clean|help|install|test|package)$/, '$&_program');

export const configurationNameOf = (name: string): string =>
  name.replace(/\W/gu, (mark) => (mark < '\x80' ? '_' : `u${mark.codePointAt(0)?.toString(16)}`));

const quoted = (argument: string) => (/^[\w./+=:,@-]+$/.test(argument) ? argument : `"${argument}"`);

/** `head` stays on the first line. With no items there is nothing to say. Arguments are already escaped. */
export function command(name: string, head: string[], items: string[]): string[] {
  if (items.length === 0) return [];
  const start = `${name}(${head.map(quoted).join(' ')}`;
  const line = `${start}${head.length > 0 ? ' ' : ''}${items.map(quoted).join(' ')})`;
  return line.length <= LINE_COLUMNS ? [line] : [start, ...items.map((item) => `  ${quoted(item)}`), ')'];
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

export function ifElse(condition: string, then: string[], otherwise: string[]): string[] {
  if (then.join('\n') === otherwise.join('\n')) return then;
  if (then.length === 0) return [`if(NOT ${condition})`, ...indented(otherwise), 'endif()'];
  return [
    `if(${condition})`,
    ...indented(then),
    ...(otherwise.length > 0 ? ['else()', ...indented(otherwise)] : []),
    'endif()',
  ];
}

/** The items of every configuration, each under a condition unless all have it. */
export function perConfiguration(lists: Map<string, string[]>): string[] {
  return [...new Set([...lists.values()].flat())].map((item) => {
    const having = [...lists].filter(([, items]) => items.includes(item)).map(([name]) => configurationNameOf(name));
    return having.length === lists.size ? item : `$<$<CONFIG:${having.join(',')}>:${item}>`;
  });
}

/** Spells paths so that the project can move, and use another toolkit. */
export class Places {
  constructor(
    readonly folder: string,
    private readonly toolkitRoot: string | undefined,
  ) {}

  /** Relative if it is near the project. */
  path(file: string): string {
    const isNear = file.split(path.sep).slice(0, 3).join() === this.folder.split(path.sep).slice(0, 3).join();
    const isToolkit = this.toolkitRoot !== undefined && this.toolkitRoot !== '/usr' && isInside(this.toolkitRoot, file);
    const from = (folder: string) => escapedItem(posixPath(path.relative(folder, file)));
    if (isInside(this.folder, file)) return from(this.folder) || '.';
    if (isToolkit) return `\${CUDAToolkit_BIN_DIR}/../${from(this.toolkitRoot)}`;
    return isNear ? from(this.folder) : escapedItem(posixPath(file));
  }

  absolute(file: string): string {
    const spelled = this.path(file);
    return /^(\/|\$\{|[a-z]:)/i.test(spelled) ? spelled : `${SOURCE_DIR}/${spelled}`;
  }

  /** A flag or a value that may have the project's folder in it. */
  text(text: string): string {
    return text.split(this.folder).map(escapedItem).join(SOURCE_DIR);
  }
}
