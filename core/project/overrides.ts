import { t } from '../../protocol/i18n';
import { isPropertyKey, PROPERTIES } from '../../protocol/properties';
import type { Section } from '../../protocol/sheet-schema';
import { UserError } from '../user-error';
import { findSheetProblem, formatKey } from './sheet-document';

/** A file name has dots of its own: `files.a.cu.cuda.fastMath` is the file `a.cu`. */
function splitKey(key: string): string[] {
  const parts = key.split('.');
  if (parts[0] !== 'files') return parts;
  const starts = [parts.length - 2, parts.length - 1];
  const start = starts.find((index) => index > 1 && isPropertyKey(parts.slice(index).join('.')));
  return start === undefined ? parts : ['files', parts.slice(1, start).join('.'), ...parts.slice(start)];
}

/** What the text could mean, most specific first. */
function readings(text: string): unknown[] {
  try {
    return [JSON.parse(text), text, [text]];
  } catch {
    return [text, [text]];
  }
}

/** Turns `--set KEY=VALUE` into a layer. VALUE is JSON, or else text; for a list, text is one item. */
export function parseOverride(assignment: string): Section {
  const equals = assignment.indexOf('=');
  if (equals < 1) throw new UserError('usage', t`--set ${assignment}: expected KEY=VALUE, like cuda.maxRegisters=64.`);
  const key = assignment.slice(0, equals);
  if (key === 'sheets') throw new UserError('usage', t`--set cannot add sheets. List them in the project file.`);
  const sections = readings(assignment.slice(equals + 1))
    .filter((value) => !isList(key) || typeof value === 'object')
    .filter((value, index) => index === 0 || !/^[[{]/.test(String(value)))
    .map((value) => splitKey(key).reduceRight((inner, part) => ({ [part]: inner }), value) as Section);
  const problems = sections.map((section) => findSheetProblem(section, 'project'));
  const accepted = sections[problems.indexOf(undefined)];
  if (accepted) return accepted;
  throw new UserError('usage', t`--set ${formatKey(problems[0]?.keyPath ?? [key])}: ${problems[0]?.message}.`);
}

function isList(key: string): boolean {
  return isPropertyKey(key) && PROPERTIES[key].type.kind === 'list';
}
