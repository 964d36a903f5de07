/** Compares what a program showed with a reference, and says where they differ in NumPy's terms. */
import type { Frame } from '../../../protocol/frame';
import { arrayToFrame, elementCount, frameToArray, type DataArray } from '../../../protocol/frame-array';
import { samplesOf } from '../../../protocol/frame-samples';
import { finish } from '../../../protocol/frame-statistics';
import { excessOf, findMisses, type Tolerance } from '../../../protocol/frame-tolerance';
import { t } from '../../../protocol/i18n';
import { UserError } from '../../user-error';

export interface Mismatch {
  /** In the reference's shape. */
  index: number[];
  /** As text, since JSON has no NaN and no 64-bit integers. */
  actual: string;
  expected: string;
}

export interface Comparison {
  ok: boolean;
  values: number;
  mismatches: number;
  first: Mismatch[];
  worst?: Mismatch;
}

const unravel = (flat: number, shape: number[]) =>
  shape.map((length, axis) => Math.floor(flat / elementCount(shape.slice(axis + 1))) % length);

/** A flat list matches any shape with as many values, since that is how most programs hold their arrays. */
function requireSameShape(actual: number[], expected: number[]): void {
  const [own = [], other = []] = [actual, expected].map((shape) => shape.filter((length) => length !== 1));
  const isFlat = own.length <= 1 || other.length <= 1;
  // A frame has one axis of slices, for all of an array's leading ones.
  const leading = Math.max(other.length - own.length + 1, 1);
  const folded = own.length >= 3 ? [elementCount(other.slice(0, leading)), ...other.slice(leading)] : other;
  if (isFlat ? elementCount(own) === elementCount(other) : own.join() === folded.join()) return;
  throw new UserError(
    'shapes-differ',
    t`The output has shape (${actual.join(', ')}) and the reference (${expected.join(', ')}).`,
    {
      fix: t`NumPy gives the height first, and warpbench::show takes the width first.`,
    },
  );
}

export function compareWithReference(frame: Frame, reference: DataArray, tolerance: Tolerance): Comparison {
  const output = frameToArray(frame);
  requireSameShape(output.shape, reference.shape);
  const values = elementCount(reference.shape);
  const asList = (array: DataArray) => samplesOf(arrayToFrame({ ...array, shape: [values] }, ''));
  const [actual, expected] = [asList(output), asList(reference)];
  const { count, first, worst } = finish(findMisses(excessOf(actual, expected, tolerance)));
  const describe = (flat: number) => ({
    index: unravel(flat, reference.shape),
    actual: String(actual.exactAt(flat)),
    expected: String(expected.exactAt(flat)),
  });
  return {
    ok: count === 0,
    values,
    mismatches: count,
    first: first.map(describe),
    worst: worst === undefined ? undefined : describe(worst),
  };
}
