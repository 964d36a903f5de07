import type { Spans } from '../../protocol/trace-model';
import { EVENT, inSlices, type Records } from './records';

/** Puts events in order, and their times on the trace's own scale. */
export class Clock {
  readonly durationNs: number;
  private readonly firstNs: number;

  constructor(private readonly records: Records) {
    let [firstNs, lastNs] = [Infinity, 0];
    for (const [kind, events] of Object.entries(records.events)) {
      const hasEnd = kind !== 'allocation' && kind !== 'release';
      for (const at of events) {
        const startNs = this.recordedStart(at);
        if (startNs > 0) firstNs = Math.min(firstNs, startNs);
        lastNs = Math.max(lastNs, startNs, hasEnd ? records.number(at + EVENT.endNs) : 0);
      }
    }
    this.firstNs = firstNs;
    this.durationNs = Math.max(0, lastNs - firstNs);
  }

  startOf = (at: number): number => this.recordedStart(at) - this.firstNs;

  /** Work that the GPU had not begun when the program ended has no time, and is left out. */
  inOrder(events: number[]): number[] {
    return events
      .filter((at) => this.recordedStart(at) > 0)
      .sort((a, b) => this.recordedStart(a) - this.recordedStart(b));
  }

  /** What never ended lasts to the end of the trace. */
  async spansOf(events: number[]): Promise<Spans> {
    const count = events.length;
    const spans = { count, startNs: new Float64Array(count), endNs: new Float64Array(count) };
    await inSlices(count, (row) => {
      const at = events[row] ?? 0;
      const [startNs, endNs] = [this.startOf(at), this.records.number(at + EVENT.endNs)];
      spans.startNs[row] = startNs;
      spans.endNs[row] = endNs > 0 ? Math.max(startNs, endNs - this.firstNs) : this.durationNs;
    });
    return spans;
  }

  private recordedStart(at: number): number {
    return this.records.number(at + EVENT.startNs);
  }
}
