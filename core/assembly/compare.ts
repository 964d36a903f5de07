/** One more instruction renumbers every register and label after it. A comparison looks past that. */
import { diffArrays } from 'diff';
import type { Comparison } from '../../protocol/assembly';
import { plural, t } from '../../protocol/i18n';
import type { NamedRoutine } from './disassemble';
import { countInstructions, linesOf } from './listing';

const NUMBERED =
  /(%(?:p|rs?|rd|rq|fd?|hh?)<?|\b(?:U?[RP]|B)|\.L_(?:x_)?|\$L__BB|__local_depot|prototype_|\$__internal_)\d+(?:_\d+)?/g;
/** A SASS call is preceded by the loading of its return address. */
const RETURN_ADDRESS = /\bMOV R\d+, 0x[\da-f]+$/;
/** The work grows with the square of this. Routines further apart are shown as rewritten. */
const MAX_EDITS = 2000;
/** The diff editor draws every removed line, on screen or not, and Thrust in Debug has hundreds of thousands. */
const MAX_REMOVED_LINES = 1500;
const MAX_REMOVED_RUN = 150;
const MAX_REMOVED_LENGTH = 200;

function abridge(lines: string[], room: number): string[] {
  const shown = lines.slice(0, Math.max(0, Math.min(room, MAX_REMOVED_RUN)));
  const hidden = lines.length - shown.length;
  const rest = hidden > 0 ? [t`… ${plural(hidden, '# removed line', '# removed lines')} not shown`] : [];
  return [...shown.map((text) => text.slice(0, MAX_REMOVED_LENGTH)), ...rest];
}

function withoutNumbering(lines: string[]): string[] {
  return lines.map((text, at) =>
    (lines[at + 1]?.includes(' CALL.') ? text.replace(RETURN_ADDRESS, 'MOV') : text)
      .replace(NUMBERED, '$1')
      .replaceAll('.reuse', '')
      .replace(/\s+/g, ' '),
  );
}

const textsOf = (routine?: NamedRoutine) => (routine ? linesOf(routine).map(({ text }) => text) : []);

export function compare(baseline: NamedRoutine[], current: NamedRoutine[]): Comparison {
  const unmatched = new Set(baseline);
  const pairs = current.map((now) => {
    const namesakes = [...unmatched].filter(({ name }) => name === now.name);
    const before = namesakes.find(({ symbol }) => symbol === now.symbol) ?? namesakes[0];
    if (before) unmatched.delete(before);
    return { before: textsOf(before), now: textsOf(now) };
  });
  const gone = { before: [...unmatched].flatMap(textsOf), now: [] };

  const pieces: string[][] = [];
  let [added, removed, room] = [0, 0, MAX_REMOVED_LINES];
  for (const { before, now } of [...pairs, gone]) {
    const changes = diffArrays(withoutNumbering(before), withoutNumbering(now), { maxEditLength: MAX_EDITS }) ?? [
      { added: false, removed: true, count: before.length },
      { added: true, removed: false, count: now.length },
    ];
    let [inBefore, inNow] = [0, 0];
    for (const { count: length, ...change } of changes) {
      if (change.added) {
        added += length;
      } else if (change.removed) {
        const shown = abridge(before.slice(inBefore, inBefore + length), room);
        pieces.push(shown);
        room -= shown.length;
        removed += length;
      } else {
        pieces.push(now.slice(inNow, inNow + length));
      }
      if (!change.removed) inNow += length;
      if (!change.added) inBefore += length;
    }
  }
  return { text: pieces.flat().join('\n'), instructions: countInstructions(baseline), added, removed };
}
