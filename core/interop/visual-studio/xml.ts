import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { t } from '../../../protocol/i18n';
import { readTextFile } from '../../text/text-file';
import { UserError } from '../../user-error';

export interface Place {
  file: string;
  line: number | null;
}

export interface Element extends Place {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

export const invalidProject = ({ file, line }: Place, message: string): UserError =>
  new UserError('invalid-project', message, { file, line: line ?? undefined });

export const childrenNamed = (parent: Element | undefined, name: string): Element[] =>
  parent?.children.filter((child) => child.name === name) ?? [];

export const descendants = (parent: Element): Element[] =>
  parent.children.flatMap((child) => [child, ...descendants(child)]);

/** A few accented letters are too little to detect a code page from, so the declared one comes first. */
async function readDeclaredText(file: string): Promise<string> {
  const detected = await readTextFile(file);
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)/.exec(detected.text)?.[1];
  if (detected.encoding.startsWith('utf') || !declared || /^utf/i.test(declared)) return detected.text;
  return (await readTextFile(file, declared).catch(() => detected)).text;
}

/** The parser loads no DTD and expands no entity that a document defines. */
export async function readXml(file: string, rootNames: string[]): Promise<Element> {
  const whole = await readDeclaredText(file);
  const text = whole.trimStart();
  let [offset, line] = [0, whole.slice(0, whole.length - text.length).split('\n').length];
  const convert = (node: XmlElement): Element => {
    for (; offset < node.start; offset++) if (text[offset] === '\n') line++;
    const { name, attributes } = node;
    const place = { file, line };
    const children = node.children.filter((child) => child instanceof XmlElement).map(convert);
    return { ...place, name, attributes, children, text: children.length > 0 ? '' : node.text.trim() };
  };
  try {
    const root = convert(parseXml(text, { includeOffsets: true }).root as XmlElement);
    if (rootNames.includes(root.name)) return root;
    throw invalidProject(root, t`Expected <${rootNames.join('> or <')}> and found <${root.name}>.`);
  } catch (error) {
    if (error instanceof RangeError) throw invalidProject({ file, line: null }, t`The XML is nested too deeply.`);
    if (!(error instanceof XmlError)) throw error;
    const cause = /^<{7} /m.test(text) ? t`It has an unresolved merge conflict` : error.message.split(' (line ')[0];
    throw invalidProject({ file, line: error.line + line - 1 }, t`Not valid XML: ${cause}.`);
  }
}
