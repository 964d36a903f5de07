import { clamp } from '../../../protocol/clamp';

export interface Range {
  fromNs: number;
  toNs: number;
}

const MIN_VIEW_NS = 20;

export const lengthOf = ({ fromNs, toNs }: Range): number => toNs - fromNs;

export const between = (...timesNs: number[]): Range => ({ fromNs: Math.min(...timesNs), toNs: Math.max(...timesNs) });

export const overlaps = (a: Range, b: Range): boolean => a.fromNs <= b.toNs && b.fromNs <= a.toNs;

/** The time at a share of the range, from 0 to 1. */
export const timeAt = (range: Range, share: number): number => range.fromNs + share * lengthOf(range);

export const shareAt = (range: Range, timeNs: number): number => (timeNs - range.fromNs) / lengthOf(range);

/** A view of that length, with `timeNs` at that share of it or as near as the trace's ends allow. */
export function placeView(durationNs: number, wantedNs: number, timeNs: number, share: number): Range {
  const lengthNs = clamp(wantedNs, MIN_VIEW_NS, durationNs);
  const fromNs = clamp(timeNs - share * lengthNs, 0, durationNs - lengthNs);
  return { fromNs, toNs: fromNs + lengthNs };
}
