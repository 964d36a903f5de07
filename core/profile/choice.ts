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

/** The launches that Nsight Compute would have measured. */
export function timedKernels({ kernels, launches }: Trace, { kernel, launch }: ProfileChoice): KernelProfile[] {
  const pattern = new RegExp(kernel === undefined ? '' : namePattern(kernel));
  // The CPU device names a kernel without its template arguments.
  const isWanted = kernels.map(({ name }) => pattern.test(name) || name === unqualifiedName(kernel ?? ''));
  const seen = new Map<number, number>();
  const chosen: KernelProfile[] = [];
  launches.kernel.forEach((index, row) => {
    const summary = kernels[index];
    if (!summary || !isWanted[index]) return;
    const counter = kernel === undefined ? index : 0;
    seen.set(counter, (seen.get(counter) ?? 0) + 1);
    if (seen.get(counter) !== launch) return;
    const { name, registers, minNs, maxNs, totalNs } = summary;
    chosen.push({
      name,
      grid: sizesAt(launches.grid, row),
      block: sizesAt(launches.block, row),
      durationNs: (launches.endNs[row] ?? 0) - (launches.startNs[row] ?? 0),
      registers,
      sharedBytes: launches.sharedBytes[row] ?? 0,
      timing: { launches: summary.launches, minNs, maxNs, totalNs },
    });
  });
  return chosen.slice(0, MAX_PROFILED_KERNELS);
}
