/** Which launches are meant: as options of Nsight Compute, and among those of a trace. */
import { MAX_PROFILED_KERNELS, type KernelProfile, type ProfileChoice } from '../../protocol/profile';
import { sizesAt, type Trace } from '../../protocol/trace-model';
import { unqualifiedName } from '../kernels/demangle';

/** Matches a name with any qualifier, and template arguments as either demangler writes them. */
function namePattern(kernel: string): string {
  const [written = ''] = /<.*/.exec(kernel) ?? [];
  const tokens = (written.match(/-?\d\w*|\w+|\S/g) ?? []).map((token) => {
    if (token === 'true' || token === 'false') return String.raw`(${token}|(\(bool\))?${Number(token === 'true')})`;
    if (/^-?\d/.test(token)) return String.raw`(\([a-z ]+\))?${parseInt(token)}[ul]*`;
    return token.replace(/[^\w<>,:]/g, '\\$&');
  });
  const name = unqualifiedName(kernel).replace(/\W/g, '\\$&');
  return String.raw`(^|[ :])${name}${written ? tokens.join(' ?') : '(<.*>)?'}(\(|$)`;
}

/** Nothing after a chosen launch matters, so the program is ended there. */
export function filterOptions({ kernel, launch }: ProfileChoice): string[] {
  if (kernel === undefined) {
    const each = ['--kernel-name-base', 'mangled', '--kernel-id', `:::${launch}`];
    return [...each, '--launch-count', String(MAX_PROFILED_KERNELS)];
  }
  const named = kernel.includes('<')
    ? ['--kernel-name-base', 'demangled', '--kernel-name', `regex:${namePattern(kernel)}`]
    : ['--kernel-name', unqualifiedName(kernel)];
  return [...named, '--launch-skip', String(launch - 1), '--launch-count', '1', '--kill', 'yes'];
}

/** The launches that Nsight Compute would have measured. One that never finished has no time, and does not count. */
export function timedKernels(trace: Trace, { kernel, launch }: ProfileChoice): KernelProfile[] {
  const { kernels, launches } = trace;
  const pattern = new RegExp(kernel === undefined ? '' : namePattern(kernel));
  const isWanted = kernels.map(({ name }) => pattern.test(name));
  const cutOffNs = trace.diagnostics.some(({ code }) => code === 'trace-unfinished') ? trace.durationNs : Infinity;
  const timings = new Map<number, NonNullable<KernelProfile['timing']>>();
  const chosen: KernelProfile[] = [];
  launches.kernel.forEach((index, row) => {
    const [summary, endNs = 0] = [kernels[index], launches.endNs[row]];
    if (!summary || !isWanted[index] || endNs >= cutOffNs) return;
    const durationNs = endNs - (launches.startNs[row] ?? 0);
    const counter = kernel === undefined ? index : 0;
    const timing = timings.get(counter) ?? { launches: 0, minNs: Infinity, maxNs: 0, totalNs: 0 };
    timings.set(counter, timing);
    timing.minNs = Math.min(timing.minNs, durationNs);
    timing.maxNs = Math.max(timing.maxNs, durationNs);
    timing.totalNs += durationNs;
    if (++timing.launches !== launch) return;
    chosen.push({
      name: summary.name,
      grid: sizesAt(launches.grid, row),
      block: sizesAt(launches.block, row),
      durationNs,
      registers: summary.registers,
      sharedBytes: launches.sharedBytes[row] ?? 0,
      timing,
    });
  });
  return chosen.slice(0, MAX_PROFILED_KERNELS);
}
