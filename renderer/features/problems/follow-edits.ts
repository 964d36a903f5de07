import type { Diagnostic } from '../../../protocol/diagnostic';
import { lineAfterEdit, type TextChange } from '../../editor/line-after-edit';

/** Keeps the problems of `file` on their lines. The same list if none moves. */
export function followEdits(problems: Diagnostic[], file: string, changes: TextChange[]): Diagnostic[] {
  const moved = problems.flatMap((problem) => {
    if (problem.file !== file || problem.line === null) return problem;
    const line = lineAfterEdit(problem.line, changes);
    return line === undefined ? [] : line === problem.line ? problem : { ...problem, line };
  });
  return moved.length === problems.length && moved.every((one, index) => one === problems[index]) ? problems : moved;
}
