/** A thread that reads one trace and keeps it, so that the main process only passes small messages on. */
import '../../core/locale/follow-parent';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { decodeRaw } from '../../core/frames/raw';
import { saveChromeTrace } from '../../core/trace/chrome-trace';
import { tracer, type TraceOptions } from '../../core/trace/tracer';
import { UserError } from '../../core/user-error';
import type { RawLayout } from '../../protocol/frame-files';
import { t } from '../../protocol/i18n';
import { columnLike, isSameMoment, mapColumns, type Moment, type Parcel } from '../../protocol/trace';
import type { SnapshotRequest, Trace } from '../../protocol/trace-model';
import { capturedBytes, snapshotRequest } from './same-run';
import { borrowSite, replyOf, type Loan } from './lent-site';

const PART_BYTES = 1024 ** 2;

const parcels = new Map<number, Uint8Array>();
let lastParcel = 0;
let trace: Trace | undefined;
let captured: (Moment & { bytes: Uint8Array }) | undefined;

function offer({ buffer, byteOffset, byteLength }: ArrayBufferView): Parcel {
  parcels.set(++lastParcel, new Uint8Array(buffer, byteOffset, byteLength));
  return { id: workerData as number, parcel: lastParcel, bytes: byteLength };
}

function held<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new UserError('no-trace', t`That is no longer held.`, { fix: t`Trace again.` });
  return value;
}

function readAt(loan: Loan, options: TraceOptions, status: number | null): Promise<Trace> {
  const site = borrowSite(loan);
  return tracer(options)
    .read(site, status)
    .finally(() => void site.close());
}

const jobs = {
  async read(loan: Loan, options: TraceOptions, status: number | null) {
    trace = await readAt(loan, options, status);
    const columns: Parcel[] = [];
    const hollow = mapColumns(trace, (column) => {
      columns.push(offer(column));
      return columnLike(column, new ArrayBuffer(0));
    });
    return { trace: hollow, columns };
  },
  readPart(parcel: number, offset: number): Uint8Array {
    const bytes = held(parcels.get(parcel));
    if (offset + PART_BYTES >= bytes.length) parcels.delete(parcel);
    return bytes.slice(offset, offset + PART_BYTES);
  },
  requestFor: (moment: Moment): SnapshotRequest => snapshotRequest(held(trace), moment),
  async capture(loan: Loan, options: TraceOptions, status: number | null, moment: Moment) {
    captured = { ...moment, bytes: capturedBytes(held(trace), moment, await readAt(loan, options, status)) };
  },
  layOut(moment: Moment, layout: RawLayout) {
    const bytes = held(isSameMoment(moment, captured) ? captured?.bytes : undefined);
    const { data, ...form } = decodeRaw(bytes, layout);
    return { ...form, ...offer(data) };
  },
  export: (file: string) => saveChromeTrace(held(trace), file),
};
export type TraceJobs = typeof jobs;

parentPort?.on('message', ([name, args, port]: [keyof TraceJobs, unknown[], MessagePort]) => {
  void replyOf(() => Reflect.apply(jobs[name], undefined, args)).then((reply) => port.postMessage(reply));
});
