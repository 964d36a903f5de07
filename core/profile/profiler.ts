/** Measures kernels with Nsight Compute, or else takes their times from a trace. */
import path from 'node:path';
import type { Device } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import type { Fault } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import { MAX_PROFILED_KERNELS, type KernelProfile, type Profile, type ProfileChoice } from '../../protocol/profile';
import { isInterruption, SkippedRun, type Stage, type StagedInspector } from '../run/stages';
import { readLog, underTool } from '../run/tool-log';
import { tracer } from '../trace/tracer';
import { filterOptions, timedKernels } from './choice';
import { PROFILER_NAMES } from './names';
import { parseProfilerLog } from './parse-metrics';
import { explainRefusal, NOT_INSTALLED, ON_THE_CPU } from './refusals';

export interface ProfileOptions extends ProfileChoice {
  /** What was built. Diagnostics name it. */
  target: string;
  configuration?: string;
}

const SECTIONS = ['SpeedOfLight', 'SpeedOfLight_RooflineChart', 'LaunchStats', 'Occupancy', 'WarpStateStats'];
/** Locking the clocks would slow down everyone else on the GPU. */
const FREE_CLOCKS = ['--clock-control', 'none'];
const FORMAT = ['--page', 'raw', '--csv', '--print-units', 'base', '--disable-extra-suffixes'];
const OPTIONS = [...FREE_CLOCKS, ...SECTIONS.flatMap((section) => ['--section', section]), ...FORMAT];

type Note = Pick<Diagnostic, 'code' | 'message' | 'fix'>;

const STOPPED: Note = {
  code: 'profile-stopped',
  message: t`The program was stopped before anything was measured.`,
  fix: t`Let it end by itself, or choose one kernel.`,
};
const KERNEL_FAILED: Note = {
  code: 'kernel-failed',
  message: t`A kernel failed while it was being measured.`,
  fix: t`Find the line with Sanitize ("warpbench sanitize").`,
};
const DEBUG_BUILD: Note = {
  code: 'debug-build',
  message: t`The Debug configuration does not optimise, so these figures are not those of the real kernel.`,
  fix: t`Profile the Release configuration.`,
};
const MANY_KERNELS: Note = {
  code: 'many-kernels',
  message: t`Only the first ${MAX_PROFILED_KERNELS} kernels were measured.`,
  fix: t`Choose any other by its name.`,
};

function notLaunched({ kernel, launch }: ProfileChoice): Note {
  const code = 'not-launched';
  if (launch > 1) {
    const message =
      kernel === undefined
        ? t`The program did not launch any kernel ${launch} times.`
        : t`The program did not launch \`${kernel}\` ${launch} times.`;
    return { code, message, fix: t`Choose an earlier launch.` };
  }
  return kernel === undefined
    ? { code, message: t`The program launched no kernel.`, fix: t`See whether it ends early, or its launches fail.` }
    : {
        code,
        message: t`The program did not launch \`${kernel}\`.`,
        fix: t`Profile all kernels to see which it launches.`,
      };
}

/** With no kernels and no `failure`, the launch that was asked for never came. */
function profileOf(options: ProfileOptions, device: Device, kernels: KernelProfile[], failure?: Note): Profile {
  const { target, configuration, kernel, launch } = options;
  const place = { file: path.resolve(target), line: null };
  const error = failure ?? (kernels.length === 0 ? notLaunched(options) : undefined);
  const warnings = [
    ...(configuration === 'Debug' && kernels.length > 0 ? [DEBUG_BUILD] : []),
    ...(kernels.length === MAX_PROFILED_KERNELS ? [MANY_KERNELS] : []),
  ];
  const diagnostics = [
    ...(error ? [{ ...place, severity: 'error' as const, ...error }] : []),
    ...warnings.map((warning) => ({ ...place, severity: 'warning' as const, ...warning })),
  ];
  return { device, kernel, launch, kernels: kernels.toSorted((a, b) => b.durationNs - a.durationNs), diagnostics };
}

/** As under Nsight Compute, a program need not end by itself once the chosen kernel has been timed. */
function timer(options: ProfileOptions, fallback: Fault): StagedInspector<Profile> {
  const tracing = tracer({ target: options.target });
  return {
    ...tracing,
    hasEnough: async (site) =>
      options.kernel !== undefined && timedKernels(await tracing.read(site, null), options).length > 0,
    async read(site, status) {
      const trace = await tracing.read(site, status);
      const [kernels, wasStopped] = [timedKernels(trace, options), isInterruption(status)];
      const profile = profileOf(
        options,
        site.device,
        kernels,
        kernels.length === 0 && wasStopped ? STOPPED : undefined,
      );
      const told = trace.diagnostics.filter(({ code }) => !(wasStopped && code === 'trace-unfinished'));
      return { report: { ...profile, fallback, diagnostics: [...profile.diagnostics, ...told] } };
    },
  };
}

const timeInstead = (options: ProfileOptions, device: Device, fallback: Fault): Required<Stage<Profile>> => ({
  report: { ...profileOf(options, device, []), fallback, diagnostics: [] },
  next: timer(options, fallback),
});

/** What Nsight Compute's log comes to. If it was refused the counters, the program is to be run again and timed. */
export function readProfile(
  options: ProfileOptions,
  device: Device,
  log: string,
  status: number | null,
): Stage<Profile> {
  const { kernels, errors, matchedNothing } = parseProfilerLog(log);
  const ending = (failure?: Note) => ({ report: profileOf(options, device, kernels, failure) });
  if (errors.some((error) => /^(LaunchFailed|IllegalAddress)/.test(error))) return ending(KERNEL_FAILED);
  if (kernels.length > 0) return ending();
  if (isInterruption(status)) return ending(STOPPED);
  if (matchedNothing && errors.every((error) => error.startsWith('The application returned'))) return ending();
  return timeInstead(options, device, explainRefusal(errors));
}

/** The build is an ordinary one: Nsight Compute refuses a program that has the tracer in it. */
export function profiler(options: ProfileOptions): StagedInspector<Profile> {
  const onTheCpu = timer(options, ON_THE_CPU);
  return {
    async command(run, site) {
      if (site.device.kind === 'cpu') return onTheCpu.command(run, site);
      for (const name of PROFILER_NAMES) {
        const program = await site.findTool(name);
        if (program) return underTool(program, [...OPTIONS, ...filterOptions(options)], run, site);
      }
      throw new SkippedRun(timeInstead(options, site.device, NOT_INSTALLED));
    },
    hasEnough: async (site) => site.device.kind === 'cpu' && (await onTheCpu.hasEnough?.(site)) === true,
    read: async (site, status) =>
      site.device.kind === 'cpu'
        ? onTheCpu.read(site, status)
        : readProfile(options, site.device, await readLog(site), status),
  };
}
