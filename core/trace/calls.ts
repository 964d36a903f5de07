/** The host's side of a trace. */
import { NO_ROW, type Calls, type SourcePlace, type Trace, type TraceThread } from '../../protocol/trace-model';
import type { Clock } from './clock';
import { CALL, EVENT, inSlices, type Records, type StackFrame } from './records';
import type { Caller } from './source-lines';
import { Table } from './table';

export interface HostSide extends Pick<Trace, 'names' | 'places' | 'threads' | 'calls'> {
  /** The row of the call that an event belongs to, or `NO_ROW`. */
  callOf(at: number): number;
  launchNumberOf(call: number): number;
  /** For each failed call that a library made, its file. */
  libraries: Map<number, string>;
}

export async function readCalls(records: Records, clock: Clock, callers: Map<StackFrame[], Caller>): Promise<HostSide> {
  const { word } = records;
  const events = clock.inOrder(records.events.call);
  const count = events.length;
  const calls: Calls = {
    ...(await clock.spansOf(events)),
    thread: new Uint32Array(count),
    name: new Uint32Array(count),
    place: new Int32Array(count),
    error: new Int32Array(count),
  };
  const [names, places, threads] = [new Table<string>(), new Table<SourcePlace>(), new Table<TraceThread>()];
  const libraries = new Map<number, string>();
  const lastCorrelations = records.processes.map(() => 0);
  for (const at of events) {
    const process = records.processAt(at);
    lastCorrelations[process] = Math.max(lastCorrelations[process] ?? 0, word(at + EVENT.correlation));
  }
  const processes = records.processes.map(({ id, texts, stacks }, index) => ({
    id,
    nameRow: (text: number) => names.rowOf(texts[text] ?? '', () => texts[text] ?? ''),
    libraryOf: (stack: number) => callers.get(stacks[stack] ?? [])?.library,
    placeRows: stacks.map((stack) => {
      const place = callers.get(stack)?.place;
      return place ? places.rowOf(`${place.line}:${place.file}`, () => place) : NO_ROW;
    }),
    // By correlation, and counted from 1.
    callRows: new Int32Array((lastCorrelations[index] ?? 0) + 1),
  }));

  await inSlices(count, (row) => {
    const at = events[row] ?? 0;
    const process = processes[records.processAt(at)];
    if (!process) return;
    const [threadId, stack, error] = [word(at + CALL.thread), word(at + CALL.stack), word(at + CALL.error)];
    process.callRows[word(at + EVENT.correlation)] = row + 1;
    calls.thread[row] = threads.rowOf(threadId, () => ({ processId: process.id, threadId }));
    calls.name[row] = process.nameRow(word(at + CALL.name));
    calls.place[row] = process.placeRows[stack] ?? NO_ROW;
    calls.error[row] = error ? process.nameRow(error) : NO_ROW;
    const library = error && process.libraryOf(stack);
    if (library) libraries.set(row, library);
  });
  return {
    calls,
    names: names.values,
    places: places.values,
    threads: threads.values,
    libraries,
    callOf: (at) => (processes[records.processAt(at)]?.callRows[word(at + EVENT.correlation)] ?? 0) - 1,
    launchNumberOf: (call) => (call === NO_ROW ? 0 : word((events[call] ?? 0) + CALL.launchNumber)),
  };
}
