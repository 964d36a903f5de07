/** The CPU device's findings, with the failed calls that compute-sanitizer would report too. */
import type { Diagnostic } from '../../protocol/diagnostic';
import { cpuFindings, withEnding } from '../devices/cpu/findings';
import type { Inspector } from '../run/site';
import { repeatsKernelFault } from '../trace/findings';
import { tracer } from '../trace/tracer';

/** A full trace still takes each new failure. */
const MAX_TRACE_BYTES = 4 * 1024 ** 2;

export function cpuChecks(target: string): Inspector<Diagnostic[]> {
  const [runtime, tracing] = [cpuFindings(target), tracer({ target, maxBytes: MAX_TRACE_BYTES })];
  return {
    build: runtime.build,
    command: async (run, site) => tracing.command(await runtime.command(run, site), site),
    async read(site, status) {
      const caught = await runtime.read(site, null);
      const isNews = (call: Diagnostic) =>
        !repeatsKernelFault(call) && !caught.some(({ file, line }) => file === call.file && line === call.line);
      const failed = (await tracing.read(site, status)).diagnostics.filter(({ code }) => code === 'failed-call');
      return withEnding([...failed.filter(isNews), ...caught], target, status);
    },
  };
}
