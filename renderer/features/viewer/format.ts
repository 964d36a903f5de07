import type { ElementType } from '../../../protocol/frame';
import { positionOf, valuesAt, type Layout, type Samples } from '../../../protocol/frame-samples';
import { oddKindOf } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';

/** The shortest decimal that reads back as the same value of the type. */
export function formatValue(value: number | bigint, type: ElementType): string {
  if (typeof value === 'bigint') return String(value);
  if (!Number.isFinite(value)) return oddKindOf(value);
  if (Object.is(value, -0)) return '-0';
  if (type === 'f16') return String(Number(value.toPrecision(5)));
  if (type !== 'f32') return String(value);
  const digits = [6, 7, 8].find((count) => Math.fround(Number(value.toPrecision(count))) === value) ?? 9;
  return String(Number(value.toPrecision(digits)));
}

/** Rounded, for where there is little room. */
export function formatShort(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return oddKindOf(value);
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** Exact if that fits in so many characters. */
export function formatWithin(value: number | bigint, type: ElementType, characters: number): string {
  let text = formatValue(value, type);
  for (let digits = Math.min(characters, 15); text.length > characters && digits > 0; digits--)
    text = formatShort(Number(value), digits);
  return text;
}

export const formatPixel = (samples: Samples, pixel: number): string =>
  valuesAt(samples, pixel)
    .map((value) => formatValue(value, samples.type))
    .join(', ');

export const formatPlace = (layout: Layout, pixel: number): string =>
  `(${positionOf(layout, pixel)
    .slice(0, layout.depth > 1 ? 3 : 2)
    .join(', ')})`;

export function formatShape({ width, height, depth, type, channels }: Layout): string {
  const lengths = depth > 1 ? [width, height, depth] : height > 1 ? [width, height] : [width];
  return `${lengths.join(' × ')}, ${type}${channels > 1 ? ` × ${channels}` : ''}`;
}

export function formatThread(layout: Layout, pixel: number, [across, down]: readonly [number, number]): string {
  const [x, y] = positionOf(layout, pixel);
  return t`block (${Math.floor(x / across)}, ${Math.floor(y / down)}), thread (${x % across}, ${y % down})`;
}

export const channelName = ({ channels }: Layout, channel: number): string =>
  channels === 1 ? t`Value` : 'RGBA'.charAt(channel);

/** For CSS, which gives each its colour. */
export const channelClass = ({ channels }: Layout, channel: number): string =>
  `channel-${channels === 1 ? 'only' : channel}`;
