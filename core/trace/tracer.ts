import type { SnapshotRequest, Trace } from '../../protocol/trace-model';
import type { Inspector } from '../run/site';
import { UserError } from '../user-error';

export interface TraceOptions {
  /** What was built. Diagnostics that have no line name it. */
  target: string;
  /** Keep an allocation's contents as they are once a launch has finished. */
  snapshot?: SnapshotRequest;
}

export function tracer(_options: TraceOptions): Inspector<Trace> {
  return {
    build: { watcher: 'trace' },
    command: (run) => run,
    read: () => Promise.reject(new UserError('usage', 'Tracing is not available yet.')),
  };
}
