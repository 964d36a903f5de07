export interface TextChange {
  range: { startLineNumber: number; startColumn: number; endLineNumber: number; endColumn: number };
  text: string;
}

function lineAfter(line: number, { range, text }: TextChange): number | undefined {
  const { startLineNumber: first, startColumn, endLineNumber: last, endColumn } = range;
  if (line > last || (line === last && (endColumn === 1 || first < last)))
    return line + text.split('\n').length - 1 - (last - first);
  return line < first || (line === first && (startColumn > 1 || first === last)) ? line : undefined;
}

/** Undefined if the line was deleted. `changes` run from the end of the text. */
export const lineAfterEdit = (line: number, changes: TextChange[]): number | undefined =>
  changes.reduce<number | undefined>((at, change) => at && lineAfter(at, change), line);
