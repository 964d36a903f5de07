/** Figures about a frame. Each is a job that yields after every block, so that its caller sets the pace. */
import { differenceOf, type Samples } from './frame-samples';

export type Job<Result> = Generator<void, Result>;

export function finish<Result>(job: Job<Result>): Result {
  for (;;) {
    const step = job.next();
    if (step.done) return step.value;
  }
}

export interface Range {
  low: number;
  high: number;
}

const BLOCK_PIXELS = 4096;

/** Visits the pixels from `first` to before `end`, or only one block in every `stride`. */
export function* scan(
  samples: Samples,
  visit: (values: Float64Array, firstPixel: number) => void,
  { first = 0, end = samples.pixelCount, stride = 1 } = {},
): Job<void> {
  const block = new Float64Array(BLOCK_PIXELS * samples.channels);
  for (let pixel = first; pixel < end; pixel += BLOCK_PIXELS * stride) {
    const values = block.subarray(0, Math.min(BLOCK_PIXELS, end - pixel) * samples.channels);
    samples.read(pixel * samples.channels, values);
    visit(values, pixel);
    yield;
  }
}

export const ODD_KINDS = ['NaN', '+Inf', '-Inf'] as const;
export type OddKind = (typeof ODD_KINDS)[number];
export const oddKindOf = (value: number): OddKind => (value > 0 ? '+Inf' : value < 0 ? '-Inf' : 'NaN');

/** `low` and `high` are the finite extremes, and are first found at the pixels `lowAt` and `highAt`. */
interface ChannelSurvey extends Range {
  lowAt: number;
  highAt: number;
}

export interface Survey {
  channels: ChannelSurvey[];
  odd: Record<OddKind, { count: number; firstAt: number }>;
}

/** Most blocks hold nothing new, and this loop is all that they cost. */
function extremesOf(values: Float64Array, channel: number, channels: number) {
  let low = Infinity;
  let high = -Infinity;
  let isAllFinite = true;
  for (let at = channel; at < values.length; at += channels) {
    const value = values[at] ?? NaN;
    if (value >= low && value <= high) continue;
    if (!Number.isFinite(value)) isAllFinite = false;
    else {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return { low, high, isAllFinite };
}

const noOdds = (): Survey['odd'] => ({
  NaN: { count: 0, firstAt: -1 },
  '+Inf': { count: 0, firstAt: -1 },
  '-Inf': { count: 0, firstAt: -1 },
});

/** The first pixel from `start` with a byte outside its channel's range so far, or `end`. */
function nextOutside(packed: Uint32Array, start: number, end: number, channels: Range[]): number {
  // Two bytes are tested in one subtraction: each has a spare bit above it, which a borrow clears.
  const pair = (first: number, side: keyof Range) =>
    (channels[first]?.[side] ?? 0) | ((channels[first + 2]?.[side] ?? 0) << 16);
  const spare = 0x100_0100;
  const evenLow = spare - pair(0, 'low');
  const oddLow = spare - pair(1, 'low');
  const evenHigh = spare + pair(0, 'high');
  const oddHigh = spare + pair(1, 'high');
  for (let pixel = start; pixel < end; pixel++) {
    const word = (packed[pixel] ?? 0) | 0;
    const even = word & 0xff_00ff;
    const odd = (word >> 8) & 0xff_00ff;
    if (((even + evenLow) & (odd + oddLow) & (evenHigh - even) & (oddHigh - odd) & spare) !== spare) return pixel;
  }
  return end;
}

/** Most animations are 8-bit RGBA, which is read a whole pixel at a time. */
function* surveyPacked(packed: Uint32Array, stride: number): Job<Survey> {
  const byteAt = (pixel: number, channel: number) => ((packed[pixel] ?? 0) >>> (8 * channel)) & 255;
  const channels = [0, 1, 2, 3].map((at) => ({ low: byteAt(0, at), high: byteAt(0, at), lowAt: 0, highAt: 0 }));
  for (let first = 0; first < packed.length; first += BLOCK_PIXELS * stride) {
    const end = Math.min(first + BLOCK_PIXELS, packed.length);
    for (let pixel = first; (pixel = nextOutside(packed, pixel, end, channels)) < end; pixel++)
      for (const [channel, found] of channels.entries()) {
        const value = byteAt(pixel, channel);
        if (value < found.low) [found.low, found.lowAt] = [value, pixel];
        if (value > found.high) [found.high, found.highAt] = [value, pixel];
      }
    yield;
  }
  return { channels, odd: noOdds() };
}

/** How many values a survey reads. A packed pixel counts as one. */
export const surveyCost = ({ packed, pixelCount, channels }: Samples): number => pixelCount * (packed ? 1 : channels);

/** Finds the extremes and what is not finite. With `maxValues`, it is an estimate from about so many. */
export function* survey(samples: Samples, maxValues = Infinity): Job<Survey> {
  // An odd stride does not keep to the same columns of a picture whose width is a power of two.
  const stride = Math.ceil(surveyCost(samples) / maxValues) | 1;
  if (samples.packed) return yield* surveyPacked(samples.packed, stride);
  const { channels: count, exactAt } = samples;
  const channels = Array.from({ length: count }, () => ({
    low: Infinity,
    high: -Infinity,
    lowAt: -1,
    highAt: -1,
  }));
  const odd = noOdds();
  const isBig = typeof exactAt(0) === 'bigint';
  const visit = (values: Float64Array, firstPixel: number) =>
    channels.forEach((found, channel) => {
      const { low, high, isAllFinite } = extremesOf(values, channel, count);
      const exact = (pixel: number) => exactAt(pixel * count + channel);
      const lookAt = (value: number, pixel: number) => {
        if (!Number.isFinite(value)) {
          const kind = odd[oddKindOf(value)];
          if (kind.count++ === 0 || pixel < kind.firstAt) kind.firstAt = pixel;
          return;
        }
        // Neighbouring 64-bit integers can round to the same double.
        if (value < found.low || (isBig && value === found.low && exact(pixel) < exact(found.lowAt)))
          [found.low, found.lowAt] = [value, pixel];
        if (value > found.high || (isBig && value === found.high && exact(pixel) > exact(found.highAt)))
          [found.high, found.highAt] = [value, pixel];
      };
      if (isAllFinite && !isBig && low >= found.low && high <= found.high) return;
      for (let at = channel, pixel = firstPixel; at < values.length; at += count, pixel++) {
        const value = values[at] ?? NaN;
        if (value > low && value < high) continue;
        lookAt(value, pixel);
      }
    });
  yield* scan(samples, visit, { stride });
  return { channels, odd };
}

export const joinRanges = (ranges: Range[]): Range => ({
  low: Math.min(...ranges.map(({ low }) => low)),
  high: Math.max(...ranges.map(({ high }) => high)),
});

/** Where a value lies, from 0 at `low` to 1 at `high`. Halved so that the span between huge doubles stays finite. */
export const fractionOf = (value: number, { low, high }: Range): number => (value / 2 - low / 2) / (high / 2 - low / 2);

export interface Distribution {
  /** What the bins cover, in equal steps. */
  range: Range;
  channels: { mean: number; deviation: number; bins: Uint32Array }[];
}

const MAX_BINS = 128;

/** Integers get the same number of values in each bin, or the histogram would be a comb. */
function chooseBins({ type }: Samples, { low, high }: Range): { range: Range; binCount: number } {
  if (type.startsWith('f') || !(high >= low)) return { range: { low, high }, binCount: MAX_BINS };
  const step = Math.ceil((high - low + 1) / MAX_BINS);
  const binCount = Math.ceil((high - low + 1) / step);
  return { range: { low, high: low + binCount * step }, binCount };
}

/** Of the finite values. The deviation is that of the population, as NumPy's is. */
export function* distribution(samples: Samples, { channels: surveyed }: Survey): Job<Distribution> {
  const { range, binCount } = chooseBins(samples, joinRanges(surveyed));
  // Measuring from a value of the data, in units of its size, avoids both cancellation and overflow.
  const sums = surveyed.map(({ low, high }) => ({
    origin: low,
    unit: 2 ** Math.floor(Math.log2(Math.max(-low, high, 2 ** -1000)) - 1),
    count: 0,
    mean: 0,
    squares: 0,
    bins: new Uint32Array(binCount),
  }));
  yield* scan(samples, (values) =>
    sums.forEach((total, channel) => {
      const { bins } = total;
      const shrink = 1 / total.unit;
      const origin = total.origin * shrink;
      const centre = total.mean;
      let count = 0;
      let sum = 0;
      let squares = 0;
      for (let at = channel; at < values.length; at += sums.length) {
        const value = values[at] ?? NaN;
        if (!Number.isFinite(value)) continue;
        const bin = Math.min(binCount - 1, (fractionOf(value, range) * binCount + 1e-9) | 0);
        bins[bin] = (bins[bin] ?? 0) + 1;
        const step = value * shrink - origin - centre;
        count++;
        sum += step;
        squares += step * step;
      }
      if (count === 0) return;
      // Welford's update, a block at a time.
      total.count += count;
      total.mean += sum / total.count;
      total.squares += squares - (sum * sum) / total.count;
    }),
  );
  const channels = sums.map(({ origin, unit, count, mean, squares, bins }) => ({
    mean: count > 0 ? (origin / unit + mean) * unit : NaN,
    deviation: Math.sqrt(Math.max(0, squares) / count) * unit,
    bins,
  }));
  return { range, channels };
}

export interface Errors {
  differingPixels: number;
  /** Values that differ where one or both are not finite. The figures below leave them out. */
  oddCount: number;
  largest: number;
  /** A pixel. */
  largestAt: number;
  /** As a share of the reference's value, wherever that is not 0. */
  largestRelative: number;
  meanAbsolute: number;
  rootMeanSquare: number;
}

/** The two must have the same shape. */
export function* measureErrors(samples: Samples, reference: Samples): Job<Errors> {
  const { channels, pixelCount } = samples;
  const errors = { differingPixels: 0, oddCount: 0, largest: 0, largestAt: -1, largestRelative: 0 };
  const totals = { sum: 0, squares: 0, lastPixel: -1 };
  yield* scan(differenceOf(samples, reference), (values, firstPixel) => {
    for (let at = 0; at < values.length; at++) {
      const error = Math.abs(values[at] ?? 0);
      if (error === 0) continue;
      const pixel = firstPixel + Math.floor(at / channels);
      if (pixel !== totals.lastPixel) errors.differingPixels++;
      totals.lastPixel = pixel;
      if (!Number.isFinite(error)) {
        errors.oddCount++;
        continue;
      }
      totals.sum += error;
      totals.squares += error * error;
      if (error > errors.largest) Object.assign(errors, { largest: error, largestAt: pixel });
      const expected = Math.abs(reference.numberAt(firstPixel * channels + at));
      if (expected > 0) errors.largestRelative = Math.max(errors.largestRelative, error / expected);
    }
  });
  const count = pixelCount * channels - errors.oddCount;
  return { ...errors, meanAbsolute: totals.sum / count, rootMeanSquare: Math.sqrt(totals.squares / count) };
}
