/** How a frame's exact values become a picture. The viewer and saved pictures share it. */
import { clamp } from './clamp';
import type { Frame } from './frame';
import { colorTable, ODD_COLORS, OPAQUE, packColor, type ColorMap } from './frame-colors';
import { samplesOf, type Layout, type Samples } from './frame-samples';
import { finish, joinRanges, survey as surveyAll, type Job, type Range, type Survey } from './frame-statistics';

export interface Display {
  /** The values shown as the two ends of the scale. */
  range: 'usual' | 'data' | 'symmetric' | Range;
  /** Each stop doubles the brightness. */
  exposureStops: number;
  gamma: number;
  /** `rgb` leaves out the fourth, and `length` takes a pixel as a vector. */
  channel: 'all' | 'rgb' | 'length' | number;
  /** For one number a pixel. */
  colorMap: ColorMap;
  flipAcross: boolean;
  flipDown: boolean;
  /** The axis of a volume that is held still, and where. */
  sliceAxis: 'x' | 'y' | 'z';
  slice: number;
}

export const DEFAULT_DISPLAY: Display = {
  range: 'usual',
  exposureStops: 0,
  gamma: 1,
  channel: 'all',
  colorMap: 'Grey',
  flipAcross: false,
  flipDown: false,
  sliceAxis: 'z',
  slice: 0,
};

/** The pixel in column `x` and row `y` of the picture is `origin + x * columnStep + y * rowStep` of the buffer. */
export interface Plane {
  width: number;
  height: number;
  origin: number;
  columnStep: number;
  rowStep: number;
  slice: number;
  sliceCount: number;
}

export function planeOf({ width, height, depth, bottomUp }: Layout, display: Display): Plane {
  const x = { length: width, step: 1 };
  const y = { length: height, step: width };
  const z = { length: depth, step: width * height };
  const [across, down, held] = ({ x: [y, z, x], y: [x, z, y], z: [x, y, z] } as const)[
    depth > 1 ? display.sliceAxis : 'z'
  ];
  const [isMirrored, isUpended] = [display.flipAcross, display.flipDown !== bottomUp];
  const slice = clamp(display.slice, 0, held.length - 1);
  const last = ({ length, step }: typeof x) => (length - 1) * step;
  return {
    width: across.length,
    height: down.length,
    origin: slice * held.step + (isMirrored ? last(across) : 0) + (isUpended ? last(down) : 0),
    columnStep: isMirrored ? -across.step : across.step,
    rowStep: isUpended ? -down.step : down.step,
    slice,
    sliceCount: held.length,
  };
}

export const pixelOf = ({ origin, columnStep, rowStep }: Plane, x: number, y: number): number =>
  origin + x * columnStep + y * rowStep;

/** What white is, for the types that colours come in. */
export const fullScale = ({ type }: Layout): number | undefined =>
  type.startsWith('f') ? 1 : type === 'u8' ? 255 : type === 'u16' ? 65_535 : undefined;

/** The channels that make the picture, other than as transparency. */
export function shownChannels({ channels }: Layout, { channel }: Display): number[] {
  if (typeof channel === 'number') return [Math.min(channel, channels - 1)];
  return [0, 1, 2, 3].slice(0, channel === 'length' ? channels : Math.min(3, channels));
}

export const isScalar = (layout: Layout, display: Display): boolean =>
  display.channel === 'length' || shownChannels(layout, display).length === 1;

/** Gives a range of one value, or of none, some width. */
export function widen({ low, high }: Range): Range {
  if (low < high) return { low, high };
  return low > 0 && low < Infinity ? { low: 0, high: low } : { low: Math.min(0, low), high: low < 0 ? 0 : 1 };
}

/** Colours have a customary range. Other data is stretched from its least to its greatest finite value. */
export function displayRange(layout: Layout, display: Display, survey: Survey): Range {
  if (typeof display.range === 'object') return display.range;
  const ranges = shownChannels(layout, display).flatMap((channel) => survey.channels[channel] ?? []);
  const reach = ({ low, high }: Range) => Math.max(0, -low, high);
  const data = display.channel === 'length' ? { low: 0, high: Math.hypot(...ranges.map(reach)) } : joinRanges(ranges);
  if (display.range === 'symmetric') return { low: -(reach(data) || 1), high: reach(data) || 1 };
  const white = display.channel !== 'length' && (layout.type === 'u8' || ranges.length === 3) && fullScale(layout);
  return display.range === 'usual' && white ? { low: 0, high: white } : widen(data);
}

const [NOT_A_NUMBER, ABOVE_ALL, BELOW_ALL] = [
  packColor(ODD_COLORS.NaN),
  packColor(ODD_COLORS['+Inf']),
  packColor(ODD_COLORS['-Inf']),
];
const oddColor = (value: number) => (value > 0 ? ABOVE_ALL : value < 0 ? BELOW_ALL : NOT_A_NUMBER);

/** From a finite value to 0 to 255. */
export function leveller({ low, high }: Range, { exposureStops, gamma }: Display): (value: number) => number {
  // Halved so that the span between huge doubles stays finite.
  const [start, span, gain, power] = [low / 2, high / 2 - low / 2, 2 ** exposureStops, 1 / gamma];
  return (value) => {
    const level = ((value / 2 - start) / span) * gain;
    return level > 0 ? (level < 1 ? ((power === 1 ? level : level ** power) * 255 + 0.5) | 0 : 255) : 0;
  };
}

/** Takes the index of a pixel in the buffer. */
export type Colorizer = (pixel: number) => number;

function scalarColorizer({ numberAt, channels }: Samples, display: Display, range: Range, only: number): Colorizer {
  const [table, level] = [colorTable(display.colorMap), leveller(range, display)];
  const colorOf = (value: number) => (Number.isFinite(value) ? (table[level(value)] ?? 0) : oddColor(value));
  if (display.channel !== 'length') return (pixel) => colorOf(numberAt(pixel * channels + only));
  const unit = Math.max(Math.abs(range.low), Math.abs(range.high));
  return (pixel) => {
    let squares = 0;
    for (let index = pixel * channels; index < (pixel + 1) * channels; index++)
      squares += (numberAt(index) / unit) ** 2;
    return colorOf(Math.sqrt(squares) * unit);
  };
}

export function colorizer(
  samples: Samples,
  display: Display,
  survey: Survey,
  range = displayRange(samples, display, survey),
): Colorizer {
  const { numberAt, channels, packed, opaque } = samples;
  if (isScalar(samples, display))
    return scalarColorizer(samples, display, range, shownChannels(samples, display)[0] ?? 0);
  // Many kernels never write alpha, and a picture that is transparent all over is no use to anyone.
  const solid = display.channel === 'all' && !opaque && (survey.channels[3]?.high ?? 0) > 0 && fullScale(samples);
  if (packed && range.low === 0 && range.high === 255 && display.exposureStops === 0 && display.gamma === 1) {
    const alpha = solid ? 0 : OPAQUE;
    return (pixel) => (packed[pixel] ?? 0) | alpha;
  }
  const level = leveller(range, display);
  const opacity = leveller({ low: 0, high: solid || 1 }, DEFAULT_DISPLAY);
  const hasFourth = channels === 4 && display.channel === 'all';
  return (pixel) => {
    const red = numberAt(pixel * channels);
    const green = numberAt(pixel * channels + 1);
    const blue = channels > 2 ? numberAt(pixel * channels + 2) : range.low;
    const fourth = hasFourth ? numberAt(pixel * channels + 3) : 0;
    const mixture = red / 4 + green / 4 + blue / 4 + fourth / 4;
    if (!Number.isFinite(mixture)) return oddColor(mixture);
    return level(red) | (level(green) << 8) | (level(blue) << 16) | (solid ? opacity(fourth) << 24 : OPAQUE);
  };
}

/** The whole picture at full size, top row first. */
export function* renderRgba(plane: Plane, colorAt: Colorizer): Job<Uint8Array> {
  const colors = new Int32Array(plane.width * plane.height);
  for (let y = 0, at = 0; y < plane.height; y++) {
    for (let x = 0; x < plane.width; x++) colors[at++] = colorAt(pixelOf(plane, x, y));
    yield;
  }
  return new Uint8Array(colors.buffer);
}

/** The frame as the viewer first shows it. */
export function frameToRgba(frame: Frame): Uint8Array {
  const samples = samplesOf(frame);
  const colorAt = colorizer(samples, DEFAULT_DISPLAY, finish(surveyAll(samples)));
  return finish(renderRgba(planeOf(samples, DEFAULT_DISPLAY), colorAt));
}
