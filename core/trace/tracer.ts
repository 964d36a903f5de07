import path from 'node:path';
import { MAX_SNAPSHOT_BYTES, type SnapshotRequest, type Trace } from '../../protocol/trace-model';
import type { Inspector, Site } from '../run/site';
import { readCalls } from './calls';
import { Clock } from './clock';
import { DeviceWork } from './device-work';
import { failedCalls, gapsIn } from './findings';
import { summarizeKernels } from './kernel-summary';
import { Records } from './records';
import { readSnapshot } from './snapshot';
import { findCallers, linesAt, type LineReader } from './source-lines';

export interface TraceOptions {
  /** What was built. Diagnostics that have no line name it. */
  target: string;
  /** Keep an allocation's contents as they are once a launch has finished. */
  snapshot?: SnapshotRequest;
  /** What each process may write. Once it has, only new failures are added. */
  maxBytes?: number;
}

/** About four million events. */
const MAX_BYTES = 256 * 1024 ** 2;

/** `folder` has what the program's processes wrote. */
export async function readTrace(
  folder: string,
  { readLines, localPath }: { readLines: LineReader; localPath: Site['localPath'] },
  options: TraceOptions,
): Promise<Trace> {
  const target = path.resolve(options.target);
  const records = await Records.read(folder);
  const callers = await findCallers(
    records.processes.flatMap(({ stacks }) => stacks),
    readLines,
  );
  for (const { place } of callers.values()) if (place) place.file = path.resolve(localPath(place.file));
  const clock = new Clock(records);
  const host = await readCalls(records, clock, callers);
  const { identities, ...work } = await new DeviceWork(records, clock, host).read();
  const { names, places, threads, calls } = host;
  return {
    durationNs: clock.durationNs,
    names,
    places,
    threads,
    calls,
    ...work,
    kernels: await summarizeKernels(identities, { ...work, calls, places }),
    diagnostics: [...failedCalls(records, host, target), ...gapsIn(records, host, target)],
    ...(options.snapshot && { snapshot: await readSnapshot(options.snapshot, records, work) }),
  };
}

/** On a GPU, the build's run command names the library that does the recording. */
export function tracer(options: TraceOptions): Inspector<Trace> {
  const { snapshot, maxBytes = MAX_BYTES } = options;
  const wanted = [maxBytes, MAX_SNAPSHOT_BYTES, snapshot?.allocation ?? 0, snapshot?.launch ?? 0];
  return {
    build: { watcher: 'trace' },
    command: (run, { folder }) => ({
      ...run,
      environment: { ...run.environment, WARPBENCH_TRACE: folder, WARPBENCH_TRACE_OPTIONS: wanted.join(' ') },
    }),
    read: async (site) =>
      readTrace(await site.collect(), { readLines: linesAt(site), localPath: (file) => site.localPath(file) }, options),
  };
}
