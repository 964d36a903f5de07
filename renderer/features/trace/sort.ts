/** Passes over a million rows, in steps short enough for `runInSlices`. */
import type { Job } from '../../../protocol/frame-statistics';

const STEP_ROWS = 8192;
const DIGITS = 2 ** 16;

export function* inSteps(count: number, work: (from: number, to: number) => void): Job<void> {
  for (let from = 0; from < count; from += STEP_ROWS) yield work(from, Math.min(count, from + STEP_ROWS));
}

/**
 * A stable radix sort of `ids`, which are 0 and up in any order. Keys are 0 or more, and such doubles are ordered as
 * their bits are. NaN comes last either way.
 */
export function* sortIds(ids: Uint32Array, keyOf: (id: number) => number, isDescending = false): Job<Uint32Array> {
  const keys = new Float64Array(ids.length);
  const missing = isDescending ? 0 : Infinity;
  yield* inSteps(ids.length, (from, to) => {
    for (let id = from; id < to; id++) keys[id] = keyOf(id) + 1 || missing;
  });
  const digits = new Uint16Array(keys.buffer);
  const flip = isDescending ? DIGITS - 1 : 0;
  let [source, target] = [ids.slice(), new Uint32Array(ids.length)];
  for (let place = 0; place < 4; place++) {
    const starts = new Uint32Array(DIGITS + 1);
    yield* inSteps(ids.length, (from, to) => {
      for (let id = from; id < to; id++) {
        const next = ((digits[id * 4 + place] ?? 0) ^ flip) + 1;
        starts[next] = (starts[next] ?? 0) + 1;
      }
    });
    if (starts.includes(ids.length)) continue;
    for (let digit = 1; digit <= DIGITS; digit++) starts[digit] = (starts[digit] ?? 0) + (starts[digit - 1] ?? 0);
    yield* inSteps(ids.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const id = source[at] ?? 0;
        const digit = (digits[id * 4 + place] ?? 0) ^ flip;
        const position = starts[digit] ?? 0;
        target[position] = id;
        starts[digit] = position + 1;
      }
    });
    [source, target] = [target, source];
  }
  return source;
}
