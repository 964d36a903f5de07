import type { Diagnostic } from '../../../protocol/diagnostic';

interface TextChange {
  range: { startLineNumber: number; startColumn: number; endLineNumber: number; endColumn: number };
  text: string;
}

/** Undefined if the line was deleted. */
function lineAfter(line: number, { range, text }: TextChange): number | undefined {
  const { startLineNumber: first, startColumn, endLineNumber: last, endColumn } = range;
  if (line > last || (line === last && (endColumn === 1 || first < last)))
    return line + text.split('\n').length - 1 - (last - first);
  return line < first || (line === first && (startColumn > 1 || first === last)) ? line : undefined;
}

/** Keeps the problems of `file` on their lines. `changes` run from the end of the text. The same list if none moves. */
export function followEdits(problems: Diagnostic[], file: string, changes: TextChange[]): Diagnostic[] {
  const moved = problems.flatMap((problem) => {
    if (problem.file !== file || problem.line === null) return problem;
    const line = changes.reduce<number | undefined>((at, change) => at && lineAfter(at, change), problem.line);
    return line === undefined ? [] : line === problem.line ? problem : { ...problem, line };
  });
  return moved.length === problems.length && moved.every((one, index) => one === problems[index]) ? problems : moved;
}
