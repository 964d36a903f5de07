/** Reads nvcc's PTX, leaving out comments, prototypes and debug information. */
import type { SourceLine } from '../../protocol/assembly';
import { clamp } from '../../protocol/clamp';
import { INDENT, plainLine, type Routine } from './routine';

const FILE = /^[ \t]*\.file\s+(\d+)\s+"((?:[^"\\\n]|\\.)*)"/gm;
const LOCATION = /^\.loc ((\d+) (\d+) \d+)(?:.*inlined_at ((\d+) (\d+) \d+))?/;
const HEADER = /^(?:\.\w+ )*\.(entry|func) (?:\.attribute ?\(.*?\)\) ?)?(?:\([^)]*\) ?)?([\w$]+)/;
const DEBUG_LABEL = /^\$?L?_*(?:tmp|func_begin|func_end)\d+:$/;
const LABEL = /^[\w$]+:$/;
const CALL = /^(?:@\S+ )?call\b/;
/** A table's initial values can run to megabytes. */
const MAX_DECLARATION_LENGTH = 400;

export const ptxTarget = (ptx: string): string | undefined => /^\.target (\w+)/m.exec(ptx)?.[1];

/** By number. */
export const ptxFiles = (ptx: string): Map<string | undefined, string | undefined> =>
  new Map(Array.from(ptx.matchAll(FILE), ([, number, name]) => [number, name]));

const occurrences = (text: string, character: string) => text.split(character).length - 1;

const countInstructions = (text: string) =>
  text
    .split(';')
    .slice(0, -1)
    .filter((statement) => /^[\s{}]*(?:[\w$]+ ?: ?)?(?:@\S+ )?[a-z][\w.:]*(?: (?!:)|$)/.test(statement)).length;

/** Lines with single spaces and no comments. A call, which nvcc spreads over many, is one. */
function* statementsOf(ptx: string): Generator<string> {
  let call = '';
  for (const line of ptx.split('\n')) {
    const text = line
      .replace(/\/\/.*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    if (!call && !CALL.test(text)) {
      if (text) yield text;
      continue;
    }
    call += call === '' || call.endsWith('(') || /^[);]/.test(text) ? text : ` ${text}`;
    if (!text.includes(';')) continue;
    yield call;
    call = '';
  }
}

/** Follows `.loc` directives. Each names only its caller, whose own callers an earlier directive gave. */
function originReader(ptx: string): (directive: string) => SourceLine[] | undefined {
  const files = ptxFiles(ptx);
  const known = new Map<string | undefined, SourceLine[]>();
  const place = (number?: string, line?: string): SourceLine[] => {
    const file = files.get(number);
    return file && Number(line) > 0 ? [{ file, line: Number(line) }] : [];
  };
  return (directive) => {
    const [, key, file, line, callerKey, callerFile, callerLine] = LOCATION.exec(directive) ?? [];
    const callers = callerKey ? (known.get(callerKey) ?? place(callerFile, callerLine)) : [];
    const origin = [...place(file, line), ...callers];
    known.set(key, origin);
    return origin.length > 0 ? origin : undefined;
  };
}

export function parsePtx(ptx: string): Routine[] {
  const readOrigin = originReader(ptx);
  const declarations: Routine = { symbol: '', isKernel: false, lines: [] };
  const routines = [declarations];
  let routine: Routine | undefined;
  let origin: SourceLine[] | undefined;
  let [depth, isInSection] = [0, false];

  for (const text of statementsOf(ptx)) {
    if (isInSection || (!routine && text.startsWith('.section'))) {
      isInSection = !text.endsWith('}');
    } else if (text.startsWith('.loc ')) {
      origin = readOrigin(text);
    } else if (text.startsWith('.file ') || DEBUG_LABEL.test(text)) {
      continue;
    } else if (!routine) {
      const [, kind, symbol] = HEADER.exec(text) ?? [];
      const shown = text.length > MAX_DECLARATION_LENGTH ? `${text.slice(0, MAX_DECLARATION_LENGTH)} …` : text;
      if (!symbol) declarations.lines.push(plainLine(shown));
      else if (!text.endsWith(';')) routine = { symbol, isKernel: kind === 'entry', lines: [plainLine(text)] };
      [origin, depth] = [undefined, 0];
    } else if (depth === 0 && text.endsWith(';') && !text.startsWith('.pragma')) {
      // It was only a prototype.
      routine = undefined;
    } else {
      const outer = depth;
      depth += occurrences(text, '{') - occurrences(text, '}');
      const level = text.startsWith('.param') ? Math.max(depth, 1) : LABEL.test(text) ? 0 : Math.min(outer, depth);
      const instructions = countInstructions(text);
      // Opcodes are padded so that most operands line up.
      const aligned = instructions === 1 ? text.replace(/^[@a-z]\S*(?: [a-z]\S*\b(?= ))? /, (s) => s.padEnd(20)) : text;
      const indent = INDENT.repeat(clamp(level, 0, 8));
      routine.lines.push({ text: indent + aligned, instructions, origin: instructions > 0 ? origin : undefined });
      if (outer === 0 || depth > 0) continue;
      routines.push(routine);
      routine = undefined;
    }
  }
  return routines;
}
