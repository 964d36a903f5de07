import { expect, test } from 'vitest';
import type { Trace } from '../../protocol/trace-model';
import { generateTrace } from '../../testing/generated-trace';
import { capturedBytes, snapshotRequest } from './same-run';

const traced = generateTrace(100);
const moment = { id: 1, allocation: 0, launch: 4 };
const data = Uint8Array.of(1, 2, 3, 4);
const snapshot = { allocation: 1, launch: 5, data, totalBytes: traced.allocations.bytes[0] ?? 0, pitchBytes: 0 };

test('rows become the numbers that the tracer counts by', () => {
  expect(snapshotRequest(traced, moment)).toEqual({ allocation: 1, launch: 5 });
  expect(() => snapshotRequest(traced, { ...moment, launch: 1000 })).toThrow('no such allocation or launch');
});

test('a run that went the same way gives its bytes', () => {
  expect(capturedBytes(traced, moment, { ...traced, snapshot })).toBe(data);
});

test.for<[string, Partial<Trace>]>([
  ['another size', { snapshot: { ...snapshot, totalBytes: 3 } }],
  ['another kernel', { snapshot, kernels: traced.kernels.map((kernel) => ({ ...kernel, name: 'other' })) }],
])('a run with %s there is refused', ([, change]) => {
  expect(() => capturedBytes(traced, moment, { ...traced, ...change })).toThrow('Trace it again.');
});
