/**
 * What a traced program did. Each table is a set of columns with one row for each event, in order of `startNs`, so a
 * million events are a few dozen arrays. Times count from the first event.
 */
import type { Diagnostic } from './diagnostic';

/** In a column of rows of another table: there is none. */
export const NO_ROW = -1;

/** A column holds the position here. */
export const TRANSFER_KINDS = ['host-to-device', 'device-to-host', 'device-to-device', 'host-to-host', 'set'] as const;
export type TransferKind = (typeof TRANSFER_KINDS)[number];

/** A column holds the position here. */
export const MEMORY_KINDS = ['device', 'managed', 'pinned', 'array'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

export interface SourcePlace {
  file: string;
  line: number;
}

export interface Spans {
  count: number;
  startNs: Float64Array;
  endNs: Float64Array;
}

/** What the host asked of CUDA. Calls on one thread do not overlap. */
export interface Calls extends Spans {
  /** In `threads`. */
  thread: Uint32Array;
  /** In `names`, such as "cudaMemcpy". */
  name: Uint32Array;
  /** In `places`, or `NO_ROW`. */
  place: Int32Array;
  /** In `names`, such as "cudaErrorInvalidValue", or `NO_ROW` unless the call failed. */
  error: Int32Array;
}

/** What a device did. Rows of one stream can overlap only if a graph launched them. */
export interface Work extends Spans {
  /** In `streams`. */
  stream: Uint32Array;
  /** The row of `calls` that asked for it, or `NO_ROW`. */
  call: Int32Array;
}

export interface Launches extends Work {
  /** In `kernels`, which has the name and the registers. */
  kernel: Uint32Array;
  /** What `SnapshotRequest.launch` takes, from 1. The kernels of one graph launch share it. 0 if unknown. */
  number: Uint32Array;
  /** Three for each row: x, y, z. */
  grid: Uint32Array;
  /** Three for each row. */
  block: Uint32Array;
  /** Static and dynamic, for each block. */
  sharedBytes: Uint32Array;
  /** The most that the launch's sizes allow, from 0 to 1. NaN on the CPU device and on an unknown architecture. */
  occupancy: Float32Array;
}

/** Copies and memsets. */
export interface Transfers extends Work {
  /** In `TRANSFER_KINDS`. */
  kind: Uint8Array;
  bytes: Float64Array;
}

/** A span is the allocation's life. One that was never freed lasts to the end of the trace. */
export interface Allocations extends Spans {
  /** What `SnapshotRequest.allocation` takes, from 1. */
  number: Uint32Array;
  /** In `MEMORY_KINDS`. An array's contents cannot be shown. */
  kind: Uint8Array;
  /** In `devices`. */
  device: Uint32Array;
  address: BigUint64Array;
  bytes: Float64Array;
  /** The bytes in a row of pitched memory, or else 0. */
  pitchBytes: Float64Array;
  /** Rows of `calls`, or `NO_ROW`. */
  call: Int32Array;
  freeCall: Int32Array;
}

export interface TraceDevice {
  /** As `cudaSetDevice` has it. */
  number: number;
  name: string;
  /** Such as "sm_90". Null for the CPU device. */
  architecture: string | null;
}

export interface TraceStream {
  /** In `devices`. */
  device: number;
  /** 0 is the default stream. The others count from 1, in the order of their creation. */
  number: number;
}

export interface TraceThread {
  /** As the system names them. A program that starts others has several processes. */
  processId: number;
  threadId: number;
}

export type Sizes = [x: number, y: number, z: number];

/** All the launches of one kernel. */
export interface KernelSummary {
  /** With template arguments and without parameters. */
  name: string;
  /** For each thread. Null on the CPU device. */
  registers: number | null;
  launches: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
  /** The row of `launches` that took longest. The five values below are that launch's. */
  longest: number;
  grid: Sizes;
  block: Sizes;
  sharedBytes: number;
  occupancy: number | null;
  /** The line that launched it. */
  place: SourcePlace | null;
  /** Other launches had other sizes. */
  sizesVary: boolean;
}

export interface SnapshotRequest {
  /** From `Allocations.number`. */
  allocation: number;
  /** From `Launches.number`. */
  launch: number;
}

/** No more of an allocation than this is kept. */
export const MAX_SNAPSHOT_BYTES = 256 * 1024 ** 2;

export type Snapshot = SnapshotRequest &
  (
    | {
        /** The start of the allocation, or all of it if it is no larger than `MAX_SNAPSHOT_BYTES`. */
        data: Uint8Array;
        totalBytes: number;
        pitchBytes: number;
      }
    | {
        /** A whole sentence that says why there is none. */
        problem: string;
      }
  );

export interface Trace {
  durationNs: number;
  names: string[];
  places: SourcePlace[];
  devices: TraceDevice[];
  /** By device, then by number. */
  streams: TraceStream[];
  /** In the order of their first calls. */
  threads: TraceThread[];
  calls: Calls;
  launches: Launches;
  transfers: Transfers;
  allocations: Allocations;
  /** The one that took longest in all is first. */
  kernels: KernelSummary[];
  /** An error for each line whose calls failed, and a warning for whatever the trace lacks. */
  diagnostics: Diagnostic[];
  /** If one was asked for. */
  snapshot?: Snapshot;
}

export const countEvents = ({ calls, launches, transfers, allocations }: Trace): number =>
  calls.count + launches.count + transfers.count + allocations.count;

/** One row of `Launches.grid` or `Launches.block`. */
export function sizesAt(column: Uint32Array, row: number): Sizes {
  const [x = 0, y = 0, z = 0] = column.subarray(row * 3, row * 3 + 3);
  return [x, y, z];
}

/** The line that made a call, given a row of `calls` or `NO_ROW`. */
export function placeOfCall({ calls, places }: Pick<Trace, 'calls' | 'places'>, call: number): SourcePlace | null {
  return places[calls.place[call] ?? NO_ROW] ?? null;
}
