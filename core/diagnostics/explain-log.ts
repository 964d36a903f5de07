/** Finds the known failures in a log or a program's output. */
import { stripVTControlCharacters } from 'node:util';
import type { Origin } from './catalogue/index';
import { RUNTIME_ERRORS } from './catalogue/runtime-errors';
import { adviceOnCpuFinding } from './cpu-finding-advice';
import { explainMessage, type Explanation } from './explain';
import { CARET_LINE } from './parse-log';

export interface Finding {
  code: string;
  /** The cause. */
  message: string;
  fix: string;
  /** The first line that showed it. */
  evidence: string;
}

const MAX_FINDINGS = 100;
const MAX_EVIDENCE_CHARACTERS = 300;
const MAX_REMEMBERED_LINES = 100_000;
/** Kept at each end of an overlong line. */
const END_CHARACTERS = 1000;
/** At each end of a log, every line is looked up. Between them only those that are new and sound like a failure. */
const END_LINES = 1000;

/** MSBuild numbers the lines of each project. */
const MSBUILD_PREFIX = /^ *\d+(?::\d+)?>/;
const GCC_QUOTE = /^ *\d+ \|(?: |$)/;

const FAILURE_WORDS =
  /rror|ERR|atal|arning|ail|annot|nable|not |No |ndefined|nsupported|ismatch|nvalid|ultiple|_STATUS_|returned|LNK\d|C\d{4}|错误|无法|未/;
const SOUNDS_LIKE_FAILURE = new RegExp(
  [FAILURE_WORDS.source, ...RUNTIME_ERRORS.map(({ text }) => text.slice(-12).replace(/\W/g, '.'))].join('|'),
);
/** Counters, times and line numbers, but not an error's own number. */
const VARYING_NUMBER = /(?<!\w|(?:rror|code|returned)[ :=(#]{1,2})\d+/g;

function cleaned(line = ''): string {
  const short = line.length > 2 * END_CHARACTERS ? line.slice(0, END_CHARACTERS) + line.slice(-END_CHARACTERS) : line;
  // Text copied from a web page has no-break spaces.
  return short.replace(MSBUILD_PREFIX, '').replaceAll('\u00a0', ' ');
}

/** A test that passes each kind of suspect line once. */
function suspectFilter(): (line: string) => boolean {
  const seen = new Set<string>();
  return (line) => {
    if (!SOUNDS_LIKE_FAILURE.test(line)) return false;
    const shape = line.replace(VARYING_NUMBER, '');
    if (seen.has(shape)) return false;
    if (seen.size < MAX_REMEMBERED_LINES) seen.add(shape);
    return true;
  };
}

/** nvcc follows each call of a host function with a second error, which calls the same function undefined. */
export const echoesHostCall = (explanation: Explanation, previous: Explanation | undefined): boolean =>
  explanation.code === 'host-variable-in-device-code' &&
  previous?.code === 'host-call-from-device' &&
  (previous.details.name ?? '').includes(explanation.details.name?.replace(/<.*| const$/, '') ?? '');

function explainCpuFinding(line: string): Explanation | undefined {
  const code = /: (?:error|warning): .* \[([a-z-]+)\]$/.exec(line)?.[1] ?? '';
  const advice = adviceOnCpuFinding(code);
  return advice && { ...advice, code, details: {} };
}

export function explainLog(log: string, origin: Origin = 'log'): Finding[] {
  const lines = stripVTControlCharacters(log).split(/\r{0,2}\n|\r/);
  const lineAt = (index: number) => cleaned(lines[index]);
  const isQuotedSource = (index: number) => GCC_QUOTE.test(lineAt(index)) || CARET_LINE.test(lineAt(index + 1));
  const isSuspect = suspectFilter();
  const findings = new Map<string, Finding>();
  let previous: Explanation | undefined;

  for (let index = 0; index < lines.length && findings.size < MAX_FINDINGS; index++) {
    const line = lineAt(index);
    const isNearEnd = index < END_LINES || index >= lines.length - END_LINES;
    if (!(isNearEnd || isSuspect(line)) || isQuotedSource(index)) continue;
    const explanation =
      explainCpuFinding(line) ?? explainMessage(line, origin, isQuotedSource(index + 1) ? lineAt(index + 1) : '');
    if (!explanation || echoesHostCall(explanation, previous)) continue;
    previous = explanation;
    const { code, cause: message, fix } = explanation;
    const evidence = line.trim().slice(0, MAX_EVIDENCE_CHARACTERS);
    if (!findings.has(message)) findings.set(message, { code, message, fix, evidence });
  }
  // "nvcc failed" adds nothing to the reason why.
  const found = [...findings.values()];
  return found.length > 1 ? found.filter(({ code }) => code !== 'nvcc-failed') : found;
}
