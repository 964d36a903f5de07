/** The failed calls of a trace, and what it lacks. */
import path from 'node:path';
import type { Diagnostic } from '../../protocol/diagnostic';
import { plural, sentences, t } from '../../protocol/i18n';
import { NO_ROW, placeOfCall, type Trace } from '../../protocol/trace-model';
import { figure } from '../../protocol/words';
import { RUNTIME_ERRORS } from '../diagnostics/catalogue/runtime-errors';
import type { HostSide } from './calls';
import { EVENT, type Problem, type Records } from './records';

type Finding = Pick<Diagnostic, 'code' | 'message' | 'fix'>;

/** A kernel's fault. It shows at the next call that waits for the kernel, and at every call after that. */
const KERNEL_FAULT =
  /(Illegal_?(Address|Instruction)|Misaligned_?Address|Launch_?(Fail|Timeout)|Assert|Hardware_?Stack|Invalid_?(Pc|Address_?Space))/i;

/** A static object's destructor ran after CUDA had shut down, which had freed everything. */
const AT_EXIT = /CudartUnloading|DEINITIALIZED/;

const advice = (error: string) =>
  RUNTIME_ERRORS.find(({ name, driverName }) => error === `cudaError${name}` || error === `CUDA_ERROR_${driverName}`);

function describeLastLaunch({ calls, names, places }: HostSide, failed: number): string {
  let row = failed - 1;
  while (
    row >= 0 &&
    (calls.error[row] !== NO_ROW || !/Launch(Kernel|Coop)|GraphLaunch/.test(names[calls.name[row] ?? 0] ?? ''))
  )
    row--;
  const place = placeOfCall({ calls, places }, row);
  return place ? t`The last launch before this call is on line ${place.line} of ${path.basename(place.file)}.` : '';
}

export const repeatsKernelFault = ({ message }: Diagnostic): boolean => KERNEL_FAULT.test(message);

/** One for each line, function and error, in the order that they first happened. */
export function failedCalls(records: Records, host: HostSide, target: string): Diagnostic[] {
  const { calls, names, libraries } = host;
  const groups = new Map<number, { first: number; times: number }>();
  for (const [row, error] of calls.error.entries()) {
    if (error === NO_ROW) continue;
    const key = (((calls.place[row] ?? NO_ROW) + 1) * names.length + (calls.name[row] ?? 0)) * names.length + error;
    const group = groups.get(key) ?? { first: row, times: 0 };
    group.times++;
    groups.set(key, group);
  }
  const isFull = records.processes.some(({ problems }) => problems.some(({ cause }) => cause === 'full'));
  let hasFaulted = false;
  return [...groups.values()].map(({ first, times }): Diagnostic => {
    const [name = '', error = ''] = [names[calls.name[first] ?? 0], names[calls.error[first] ?? 0]];
    const [known, library] = [advice(error), libraries.get(first)];
    const call = library && !KERNEL_FAULT.test(error) ? t`${name}, called by ${path.basename(library)},` : name;
    const failure = known ? `${error} (${known.text})` : error;
    const repeated = isFull
      ? t`${call} failed at least ${figure(times)} times with ${failure}.`
      : t`${call} failed ${figure(times)} times with ${failure}.`;
    const place = placeOfCall(host, first) ?? { file: target, line: null };
    const found = { ...place, code: 'failed-call', message: times > 1 ? repeated : t`${call} failed with ${failure}.` };
    // Libraries try things that may fail, and cope.
    if (call !== name) return { ...found, severity: 'warning' };
    const severity = AT_EXIT.test(error) ? 'warning' : 'error';
    if (!KERNEL_FAULT.test(error)) return { ...found, severity, cause: known?.cause, fix: known?.fix };
    if (hasFaulted) return { ...found, severity: 'error', cause: t`After a kernel has failed, every call does.` };
    hasFaulted = true;
    const cause = sentences(known?.cause ?? t`A kernel failed.`, describeLastLaunch(host, first));
    return { ...found, severity: 'error', cause, fix: known?.fix };
  });
}

const PROBLEMS: Record<Problem['cause'], (detail: string) => Finding> = {
  full: () => ({
    code: 'trace-full',
    message: t`The trace stops before the program did, because it reached its size limit or the disk is full.`,
    fix: t`Trace a shorter run.`,
  }),
  dropped: () => ({
    code: 'trace-dropped',
    message: t`The GPU did more than CUPTI could record, so some kernels or copies are missing.`,
    fix: t`Trace a shorter run.`,
  }),
  refused: (detail) => ({
    code: 'trace-refused',
    message: t`CUPTI would not trace this program (${detail}).`,
    fix: t`Turn off any other profiler in the program, such as PyTorch's, and use a toolkit that supports this GPU and is no newer than the driver.`,
  }),
};

export function gapsIn(
  records: Records,
  { calls, places, names }: Pick<Trace, 'calls' | 'places' | 'names'>,
  target: string,
): Diagnostic[] {
  const problems = new Map(
    records.processes.flatMap((process) => process.problems.map(({ cause, detail }) => [cause, detail])),
  );
  const findings = Array.from(problems, ([cause, detail]) => PROBLEMS[cause](detail));
  const unfinished = records.events.launch.filter((at) => records.number(at + EVENT.endNs) === 0).length;
  if (unfinished > 0 && !names.some((name) => /^(cudaError|CUDA_ERROR)/.test(name) && KERNEL_FAULT.test(name))) {
    findings.push({
      code: 'trace-unfinished',
      message: t`${plural(unfinished, '# kernel', '# kernels')} had not finished when the program ended.`,
      fix: t`If it ended by itself, call cudaDeviceSynchronize() first.`,
    });
  }
  if (calls.count === 0 && findings.length === 0) {
    findings.push({
      code: 'trace-empty',
      message: t`The program made no CUDA call that reached the device.`,
      fix: t`If it should have, run the Doctor to check the driver.`,
    });
  } else if (calls.count > 0 && places.length === 0) {
    findings.push({
      code: 'trace-no-lines',
      message: t`The calls have no source lines.`,
      fix: t`Set "host.debugInfo" to lines, or give CMake -gdwarf-4, and install binutils for addr2line. A script's own lines are not traced.`,
    });
  }
  return findings.map((finding) => ({ file: target, line: null, severity: 'warning', ...finding }));
}
