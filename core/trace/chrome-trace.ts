/** The Trace Event Format, which Perfetto and chrome://tracing open. */
import { createWriteStream } from 'node:fs';
import { lstat, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import {
  MEMORY_KINDS,
  NO_ROW,
  sizesAt,
  TRANSFER_KINDS,
  type Spans,
  type Trace,
  type Work,
} from '../../protocol/trace-model';

const CHUNK_CHARACTERS = 256 * 1024;
/** A device is shown as a process. No system numbers a real one this high. */
const FIRST_DEVICE_ID = 2 ** 30;

const microseconds = (nanoseconds = 0) => Math.round(nanoseconds) / 1000;

function span({ startNs, endNs }: Spans, row: number) {
  return { ts: microseconds(startNs[row]), dur: microseconds((endNs[row] ?? 0) - (startNs[row] ?? 0)) };
}

function* labels({ devices, streams, threads }: Trace): Generator<object> {
  const label = (kind: string, pid: number, tid: number, name: string) => ({
    ph: 'M',
    name: `${kind}_name`,
    pid,
    tid,
    args: { name },
  });
  for (const pid of new Set(threads.map(({ processId }) => processId))) yield label('process', pid, 0, 'Host');
  for (const [row, { processId, threadId }] of threads.entries())
    yield label('thread', processId, threadId, `Thread ${row + 1}`);
  for (const [row, { number, name }] of devices.entries())
    yield label('process', FIRST_DEVICE_ID + row, 0, `Device ${number}: ${name}`);
  for (const [row, { device, number }] of streams.entries())
    yield label(
      'thread',
      FIRST_DEVICE_ID + device,
      FIRST_DEVICE_ID + devices.length + row,
      number ? `Stream ${number}` : 'Default stream',
    );
}

function* events(trace: Trace): Generator<object> {
  const { calls, launches, transfers, allocations, names, devices } = trace;
  const sources = trace.places.map(({ file, line }) => `${file}:${line}`);
  const sourceOf = (call = NO_ROW) => sources[calls.place[call] ?? NO_ROW];
  const complete = (spans: Spans, row: number, cat: string, name = '', pid = 0, tid = 0, args: object = {}) => {
    const { ts, dur } = span(spans, row);
    return { ph: 'X', cat, name, pid, tid, ts, dur, args };
  };
  const onStream = (work: Work, row: number, cat: string, name: string | undefined, args: object) => {
    const stream = work.stream[row] ?? 0;
    const pid = FIRST_DEVICE_ID + (trace.streams[stream]?.device ?? 0);
    return complete(work, row, cat, name, pid, FIRST_DEVICE_ID + devices.length + stream, args);
  };

  yield* labels(trace);
  for (let row = 0; row < calls.count; row++) {
    const thread = trace.threads[calls.thread[row] ?? 0];
    const args = { source: sourceOf(row), error: names[calls.error[row] ?? NO_ROW] };
    yield complete(calls, row, 'call', names[calls.name[row] ?? 0], thread?.processId, thread?.threadId, args);
  }
  for (let row = 0; row < launches.count; row++) {
    const kernel = trace.kernels[launches.kernel[row] ?? 0];
    yield onStream(launches, row, 'kernel', kernel?.name, {
      launch: launches.number[row],
      grid: sizesAt(launches.grid, row),
      block: sizesAt(launches.block, row),
      sharedBytes: launches.sharedBytes[row],
      registers: kernel?.registers ?? undefined,
      occupancy: launches.occupancy[row] || undefined,
      source: sourceOf(launches.call[row]),
    });
  }
  for (let row = 0; row < transfers.count; row++) {
    const kind = TRANSFER_KINDS[transfers.kind[row] ?? 0];
    const args = { bytes: transfers.bytes[row], source: sourceOf(transfers.call[row]) };
    yield onStream(transfers, row, 'transfer', kind === 'set' ? 'memset' : kind, args);
  }
  // Lives overlap without nesting, which only asynchronous events may do.
  for (let row = 0; row < allocations.count; row++) {
    const pid = FIRST_DEVICE_ID + (allocations.device[row] ?? 0);
    const common = {
      cat: 'allocation',
      name: `${MEMORY_KINDS[allocations.kind[row] ?? 0]} memory`,
      pid,
      tid: pid,
      id2: { local: row },
    };
    const args = {
      allocation: allocations.number[row],
      bytes: allocations.bytes[row],
      source: sourceOf(allocations.call[row]),
    };
    yield { ph: 'b', ...common, ts: microseconds(allocations.startNs[row]), args };
    yield { ph: 'e', ...common, ts: microseconds(allocations.endNs[row]) };
  }
}

function* chromeTraceText(trace: Trace): Generator<string> {
  let [text, separator] = ['{"displayTimeUnit":"ns","traceEvents":[', '\n'];
  for (const event of events(trace)) {
    text += separator + JSON.stringify(event);
    separator = ',\n';
    if (text.length < CHUNK_CHARACTERS) continue;
    yield text;
    text = '';
  }
  yield `${text}\n]}\n`;
}

export async function saveChromeTrace(trace: Trace, file: string, signal?: AbortSignal): Promise<void> {
  const stream = createWriteStream(file);
  await pipeline(chromeTraceText(trace), stream, { signal }).catch(async (error: unknown) => {
    // Half a trace opens in nothing. The name may also be a device's or a pipe's.
    if (stream.bytesWritten > 0 && (await lstat(file)).isFile()) await rm(file);
    throw error;
  });
}
