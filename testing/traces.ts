/** What the trace of `fixtures/trace/everything` must show, on any device. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import {
  MEMORY_KINDS,
  NO_ROW,
  placeOfCall,
  sizesAt,
  TRANSFER_KINDS,
  type SourcePlace,
  type Trace,
} from '../protocol/trace-model';
import { fixturePath } from './project';

/** The comment that ends a line of one of the fixture's files. */
export function commentAt(fixture: string, place: { file: string; line: number | null } | null): string | undefined {
  if (!place?.line) return undefined;
  const lines = readFileSync(fixturePath('trace', fixture, path.basename(place.file)), 'utf8').split('\n');
  return /\/\/ (.*)$/.exec(lines[place.line - 1] ?? '')?.[1] ?? '';
}

const rows = <Row>({ count }: { count: number }, make: (row: number) => Row) =>
  Array.from({ length: count }, (_, row) => make(row));

export function expectEverything(trace: Trace): void {
  const { calls, launches, transfers, allocations, names, kernels, streams } = trace;
  const comment = (place: SourcePlace | null) => commentAt('everything', place);
  const lineOf = (call = NO_ROW) => comment(placeOfCall(trace, call));
  const streamOf = (stream = 0) => streams[stream]?.number;

  expect
    .soft(
      rows(launches, (row) => [
        launches.number[row],
        kernels[launches.kernel[row] ?? 0]?.name.replace(/<.*/, ''),
        sizesAt(launches.grid, row).join(),
        launches.sharedBytes[row],
        streamOf(launches.stream[row]),
        lineOf(launches.call[row]),
      ]),
    )
    .toEqual([
      [1, 'fill', '2,1,1', 0, 0, 'first launch'],
      [2, 'scale', '1,1,1', 272, 0, 'template launch'],
      [3, 'fill', '2,1,1', 0, 2, 'launch last in its function'],
      [4, 'fill', '2,1,1', 0, 1, 'graph'],
      [4, 'scale', '1,1,1', 272, 1, 'graph'],
    ]);
  expect
    .soft(kernels.map(({ launches: count, block }) => `${count} of ${block.join()}`).sort())
    .toEqual(['2 of 64,1,1', '3 of 64,1,1']);
  expect
    .soft(
      rows(transfers, (row) => [
        TRANSFER_KINDS[transfers.kind[row] ?? 0],
        transfers.bytes[row],
        lineOf(transfers.call[row]),
      ]),
    )
    .toEqual([
      ['host-to-device', 512, 'upload'],
      ['set', 100, ''],
      ['device-to-host', 512, 'download'],
    ]);
  expect
    .soft(
      rows(allocations, (row) => [
        MEMORY_KINDS[allocations.kind[row] ?? 0],
        allocations.bytes[row],
        allocations.pitchBytes[row],
        lineOf(allocations.call[row]),
        lineOf(allocations.freeCall[row]),
      ]),
    )
    .toEqual([
      ['device', 512, 0, 'in a template', 'free'],
      ['device', 2048, 512, '', undefined],
      ['pinned', 256, 0, '', ''],
      ['managed', 1024, 0, '', undefined],
      ['array', 128, 0, '', ''],
    ]);
  expect
    .soft(trace.diagnostics.map((found) => [comment(found as SourcePlace), found.severity, found.message]))
    .toEqual([
      ['ignored', 'error', 'cudaSetDevice failed 3 times with cudaErrorInvalidDevice (invalid device ordinal).'],
      ['in a macro', 'error', 'cudaMemset failed with cudaErrorInvalidValue (invalid argument).'],
      ['in a template', 'error', 'cudaMalloc failed with cudaErrorMemoryAllocation (out of memory).'],
      ['last in its function', 'error', 'cudaFree failed with cudaErrorInvalidValue (invalid argument).'],
      ['too many threads', 'error', expect.stringMatching(/^cudaLaunchKernel failed with cudaErrorInvalid/)],
    ]);
  expect.soft(trace.threads).toHaveLength(2);
  expect.soft(names[calls.name[0] ?? 0]).toBe('cudaMalloc');
  expect.soft(calls.place.includes(NO_ROW)).toBe(false);
  for (const { count, startNs, endNs } of [calls, launches, transfers, allocations]) {
    expect(startNs.toSorted()).toEqual(startNs);
    expect(
      rows({ count }, (row) => (startNs[row] ?? 0) <= (endNs[row] ?? 0) && (endNs[row] ?? 0) <= trace.durationNs),
    ).not.toContain(false);
  }
}
