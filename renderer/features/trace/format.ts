import type { Sizes, SourcePlace } from '../../../protocol/trace-model';
import { baseName } from '../../paths';

const TIME_UNITS = ['ns', 'µs', 'ms', 's'];

const powerOf = (timeNs: number) => Math.min(3, Math.floor(Math.log10(Math.max(1, timeNs)) / 3));
const threeDigits = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function formatDuration(timeNs: number): string {
  const power = powerOf(Number(timeNs.toPrecision(3)));
  return `${power === 0 ? Math.round(timeNs) : threeDigits(timeNs / 1000 ** power)} ${TIME_UNITS[power]}`;
}

/** In the unit that suits `largestNs`, with the digits to tell times `stepNs` apart. */
export function formatTime(timeNs: number, largestNs: number, stepNs: number): string {
  const power = powerOf(largestNs);
  const decimals = Math.max(0, 3 * power - Math.floor(Math.log10(Math.max(1, stepNs))));
  return `${(timeNs / 1000 ** power).toFixed(decimals)} ${TIME_UNITS[power]}`;
}

export const formatRate = (bytes: number, timeNs: number): string => `${threeDigits(bytes / timeNs)} GB/s`;

export function formatSizes([x, y, z]: Sizes): string {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).join(' × ');
}

export const formatPlace = (place: SourcePlace | null): string =>
  place ? `${baseName(place.file)}:${place.line}` : '';
