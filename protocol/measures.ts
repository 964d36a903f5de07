/** Times and rates, as traces and profiles write them. */
import { clamp } from './clamp';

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

/** "3.19 TB/s". */
export function formatRate(perSecond: number, unit: 'B' | 'FLOP'): string {
  const rounded = Number(perSecond.toPrecision(3));
  const power = clamp(Math.floor(Math.log10(rounded) / 3), 0, 5);
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${['', 'k', 'M', 'G', 'T', 'P'][power]}${unit}/s`;
}
