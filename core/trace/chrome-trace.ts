/** The Trace Event Format, which Perfetto and chrome://tracing open. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Trace } from '../../protocol/trace-model';

function* chromeTraceText(_trace: Trace): Generator<string> {
  yield '{"traceEvents":[]}\n';
}

export async function saveChromeTrace(trace: Trace, file: string, signal?: AbortSignal): Promise<void> {
  await pipeline(chromeTraceText(trace), createWriteStream(file), { signal });
}
