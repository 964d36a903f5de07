/** Pairs the lines of a source file as it was built with its lines as they are now. */
import { diffArrays } from 'diff';

export interface LineMap {
  /** A line that has been deleted gives the one that took its place. */
  edited(builtLine: number): number;
  /** Undefined for a line that has been added. */
  built(editedLine: number): number | undefined;
}

export const UNEDITED: LineMap = { edited: (line) => line, built: (line) => line };

/** A file with more changed lines than this is taken to be another file. */
const MAX_CHANGES = 2000;

const wordsOf = (line: string) => line.match(/\w+/g) ?? [];

/** Where in `added` each of `removed` went, for those that kept most of their words. */
function rewrites(removed: string[], added: string[]): (number | undefined)[] {
  if (removed.length === added.length) return removed.map((_, index) => index);
  const candidates = added.map((line) => new Set(wordsOf(line)));
  let next = 0;
  return removed.map(wordsOf).map((words) => {
    const scores = candidates.slice(next).map((own) => words.filter((word) => own.has(word)).length);
    const best = Math.max(0, ...scores);
    if (2 * best <= words.length) return undefined;
    next += scores.indexOf(best) + 1;
    return next - 1;
  });
}

export function mapLines(builtLines: string[], editedLines: string[]): LineMap {
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  const changes = diffArrays(trimmed(builtLines), trimmed(editedLines), { maxEditLength: MAX_CHANGES }) ?? [];
  const edited: number[] = [];
  const built = new Map<number, number>();
  let next = 1;
  for (const [index, { added, removed, value }] of changes.entries()) {
    if (removed) {
      const following = changes[index + 1];
      let place = next;
      for (const offset of rewrites(value, following?.added ? following.value : [])) {
        if (offset === undefined) edited.push(place);
        else built.set((place = next + offset), edited.push(place));
      }
      continue;
    }
    if (!added) for (const offset of value.keys()) built.set(next + offset, edited.push(next + offset));
    next += value.length;
  }
  return {
    edited: (line) => Math.min(edited[line - 1] ?? line, editedLines.length),
    built: (line) => built.get(line),
  };
}
