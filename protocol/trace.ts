/** Traces in the window. `trace-model.ts` has the trace itself. */
import { z } from 'zod';
import type { BuildResult } from './build';
import { pathSchema } from './files';
import type { DataArray } from './frame-array';
import { rawLayoutSchema } from './frame-files';
import { selectionSchema } from './project';
import { request } from './request';
import type { Trace } from './trace-model';

export const TABLES = ['calls', 'launches', 'transfers', 'allocations'] as const;
export type Table = (typeof TABLES)[number];

/** The same trace with other columns, which are visited in a fixed order. */
export function mapColumns(trace: Trace, change: (column: ArrayBufferView) => ArrayBufferView): Trace {
  const mapTable = (table: object) =>
    Object.fromEntries(
      Object.entries(table).map(([name, value]) => [name, ArrayBuffer.isView(value) ? change(value) : value]),
    );
  return { ...trace, ...Object.fromEntries(TABLES.map((name) => [name, mapTable(trace[name])])) };
}

/** A column of the same type over other bytes. */
export const columnLike = (column: ArrayBufferView, bytes: ArrayBufferLike): ArrayBufferView =>
  new (column.constructor as new (bytes: ArrayBufferLike) => ArrayBufferView)(bytes);

/** Bytes that follow by `trace.readPart`, because one large message would hold up both processes. */
export interface Parcel {
  /** The id of the trace that they belong to. */
  id: number;
  parcel: number;
  bytes: number;
}

export interface TraceOutline {
  id: number;
  /** Its columns are empty. */
  trace: Trace;
  /** In the order of `mapColumns`. */
  columns: Parcel[];
}

/** Rows of the trace's `allocations` and `launches`. */
const momentSchema = z.object({ id: z.int(), allocation: z.int().min(0), launch: z.int().min(0) });
export type Moment = z.infer<typeof momentSchema>;

export const isSameMoment = (a: Moment, b?: Moment): boolean =>
  a.id === b?.id && a.allocation === b.allocation && a.launch === b.launch;

export const traceRequests = {
  /** As `build.start`. The trace comes as an event once the program has ended or been stopped. */
  'trace.start': request(selectionSchema).returns<BuildResult | null>(),
  'trace.readPart': request(z.object({ id: z.int(), parcel: z.int(), offset: z.int().min(0) })).returns<Uint8Array>(),
  /** Runs the traced program again, and `trace.captured` follows. */
  'trace.capture': request(momentSchema).returns<BuildResult | null>(),
  /** Only the last capture is kept. */
  'trace.readCapture': request(momentSchema.extend({ layout: rawLayoutSchema })).returns<
    Omit<DataArray, 'data'> & Parcel
  >(),
  'trace.export': request(z.object({ id: z.int(), path: pathSchema })).returns(),
};

export interface TraceEvents {
  'trace.ready': TraceOutline;
  /** `isRunning`: the program is of the kind that has to be stopped, and has no more to give. */
  'trace.captured': Moment & { isRunning: boolean };
}
