import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import type { z } from 'zod';
import { t } from '../../protocol/i18n';
import { PROPERTIES, PROPERTY_KEYS } from '../../protocol/properties';
import { SHEET_VERSION, sheetSchema, type Sheet, type SheetKind } from '../../protocol/sheet-schema';
import { UserError } from '../user-error';

export interface SheetDocument {
  file: string;
  kind: SheetKind;
  text: string;
  sheet: Sheet;
}

export const EMPTY_SHEET_TEXT = `{\n  "version": ${SHEET_VERSION}\n}\n`;

const MAX_SHEET_CHARACTERS = 8_000_000;

const SYNTAX_ADVICE: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: t`A backslash in JSON text must be doubled. In paths, / works everywhere`,
  InvalidUnicode: t`A backslash in JSON text must be doubled. In paths, / works everywhere`,
  InvalidSymbol: t`Unexpected text. Keys and texts need straight double quotes, and commas must be ASCII`,
};

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

export function parseJsonTree(text: string, errors: ParseError[] = []): Node | undefined {
  return parseTree(text, errors, { allowTrailingComma: true });
}

export function formatKey(keyPath: JSONPath): string {
  return keyPath.map((part, index) => (typeof part === 'number' ? `[${part}]` : index ? `.${part}` : part)).join('');
}

/** An error that names the key and its line, or the line of the nearest enclosing key that is written. */
export function sheetError(
  { file, text }: Pick<SheetDocument, 'file' | 'text'>,
  keyPath: JSONPath,
  message: string,
  code = 'invalid-sheet',
): UserError {
  const tree = parseJsonTree(text);
  let node: Node | undefined;
  for (let length = keyPath.length; tree && !node; length--) node = findNodeAtLocation(tree, keyPath.slice(0, length));
  const line = lineAt(text, (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0);
  return new UserError(code, keyPath.length ? t`"${formatKey(keyPath)}": ${message}.` : t`${message}.`, { file, line });
}

function unknownKeyMessage(name: string): string {
  const meant = PROPERTY_KEYS.find((key) =>
    [key, key.split('.').at(-1), PROPERTIES[key].visualStudio].some((it) => it?.toLowerCase() === name.toLowerCase()),
  );
  if (meant === undefined) return t`Unknown key`;
  const [group, member] = meant.split('.');
  const form = member === undefined ? `"${group}"` : `"${group}": {"${member}": ...}`;
  return {
    file: t`Unknown key here. Write it as ${form}`,
    target: t`Unknown key here. Write it as ${form}, outside "files"`,
    project: t`Unknown key here. Write it as ${form}, at the top of the project file`,
    'only-file': t`Unknown key here. Write it as ${form}, under "files"`,
  }[PROPERTIES[meant].scope];
}

export interface SheetProblem {
  keyPath: JSONPath;
  message: string;
}

function describeIssue(issue: z.core.$ZodIssue): SheetProblem {
  const keyPath = issue.path as JSONPath;
  if (issue.code === 'unrecognized_keys') {
    const [name = ''] = issue.keys;
    return { keyPath: [...keyPath, name], message: unknownKeyMessage(name) };
  }
  return { keyPath, message: (issue.code === 'invalid_key' ? issue.issues[0] : issue)?.message ?? issue.message };
}

export function findSheetProblem(value: unknown, kind: SheetKind): SheetProblem | undefined {
  const issue = sheetSchema(kind).safeParse(value).error?.issues[0];
  return issue && describeIssue(issue);
}

/** JSON lets the last of two equal keys win silently, which hides a setting. */
function findRepeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const name = child.type === 'property' ? child.children?.[0] : undefined;
    if (name && seen.has(name.value)) return name;
    seen.add(name?.value);
    const repeated = findRepeatedKey(child);
    if (repeated) return repeated;
  }
  return undefined;
}

/** The value of a JSON file with comments. Syntax errors name their line. */
export function parseJson(file: string, text: string): unknown {
  const fail = (message: string, offset: number) =>
    new UserError('invalid-sheet', t`${message}.`, { file, line: lineAt(text, offset) });
  if (text.length > MAX_SHEET_CHARACTERS) throw fail(t`The file is too large to be a settings file`, 0);
  const errors: ParseError[] = [];
  try {
    const tree = parseJsonTree(text, errors);
    if (errors[0] || !tree) {
      const name = errors[0] ? printParseErrorCode(errors[0].error) : 'ValueExpected';
      const words = name.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
      throw fail(t`Not valid JSON: ${SYNTAX_ADVICE[name] ?? words}`, errors[0]?.offset ?? 0);
    }
    const repeated = findRepeatedKey(tree);
    if (repeated) throw fail(t`"${repeated.value}" is written twice`, repeated.offset);
    return getNodeValue(tree);
  } catch (error) {
    throw error instanceof RangeError ? fail(t`The file is nested too deeply`, 0) : error;
  }
}

export function parseSheet(file: string, kind: SheetKind, text: string): SheetDocument {
  const sheet = parseJson(file, text) as Sheet | null;
  if (typeof sheet?.version === 'number' && sheet.version > SHEET_VERSION) {
    const message = t`This file is version ${sheet.version} and this Warpbench reads up to ${SHEET_VERSION}. Update Warpbench`;
    throw sheetError({ file, text }, ['version'], message, 'newer-version');
  }
  const problem = findSheetProblem(sheet, kind);
  if (problem) throw sheetError({ file, text }, problem.keyPath, problem.message);
  return { file, kind, text, sheet: sheet as Sheet };
}
