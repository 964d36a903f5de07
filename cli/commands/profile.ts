import { InvalidArgumentError, type Command } from 'commander';
import { profiler } from '../../core/profile/profiler';
import type { Fault } from '../../protocol/doctor';
import { sentences, t, tAs } from '../../protocol/i18n';
import { formatDuration, formatRate } from '../../protocol/measures';
import { percent } from '../../protocol/occupancy';
import type { Counters, KernelProfile, ProfileChoice } from '../../protocol/profile';
import * as words from '../../protocol/profile-words';
import { padded } from '../../protocol/words';
import { wholeNumber } from '../arguments';
import { withBuildOptions } from '../build-options';
import { inspectInStages } from '../stages';
import { formatAdvice, formatDiagnostic, paint, printable, printJson, say } from '../terminal';
import { exitStatus } from './build';
import type { RunFlags } from './run';

function counterLines(kernel: KernelProfile, counters: Counters): string[] {
  const { computeShare, memoryShare, dram, achievedOccupancy, theoreticalOccupancy } = counters;
  const { title, text } = words.verdictOn(kernel, counters);
  const traffic = dram
    ? ` ${t`(DRAM: ${formatRate(dram.bytesPerSecond, 'B')} of ${formatRate(dram.peakBytesPerSecond, 'B')})`}`
    : '';
  const labelled = (label: string, lines: string[]) => lines.map((line, at) => padded(at ? '' : label, 11) + line);
  const stalls = words.notableStalls(counters).flatMap((stall, at) => {
    const advice = words.describeStall(stall);
    const line = `${percent(stall.share).padEnd(5)}${advice.title}`;
    return at < 2 ? [line, `     ${advice.text}`] : [line];
  });
  return [
    sentences(t`${title}.`, text),
    ...labelled(t`Compute`, [percent(computeShare)]),
    ...labelled(t`Memory`, [percent(memoryShare) + traffic]),
    ...labelled(t`Occupancy`, [
      t`${percent(achievedOccupancy)} achieved, ${percent(theoreticalOccupancy)} theoretical`,
      ...words.occupancyNotes(counters),
    ]),
    ...labelled(tAs('column')`Roofline`, words.rooflinePoints(counters).map(words.describePoint)),
    ...labelled(t`Warps`, stalls),
  ];
}

function formatKernel(kernel: KernelProfile, launch: number): string {
  const { name, durationNs, counters, timing } = kernel;
  return [
    t`${printable(name)}, launch ${launch}: ${formatDuration(durationNs)}`,
    words.describeLaunch(kernel),
    ...(counters ? counterLines(kernel, counters) : []),
    ...(timing ? [words.describeLaunches(timing)] : []),
  ].join('\n  ');
}

function sayWhy(fallback?: Fault): void {
  if (fallback) say(paint('yellow', fallback.message) + formatAdvice({ cause: fallback.evidence, fix: fallback.fix }));
}

async function profile(target: string, args: string[], flags: RunFlags & ProfileChoice): Promise<void> {
  const { kernel, launch, config: configuration, maxFrames = launch + 1 } = flags;
  const inspector = profiler({ target, kernel, launch, configuration });
  let hasSaidWhy = false;
  const inspected = await inspectInStages(target, args, { ...flags, maxFrames }, inspector, ({ fallback }) => {
    sayWhy(fallback);
    say(t`The kernels will be timed instead.`);
    hasSaidWhy = true;
  });
  if (!inspected) return;
  const { built, report } = inspected;
  if (!hasSaidWhy) sayWhy(report.fallback);
  for (const diagnostic of report.diagnostics) say(formatDiagnostic(diagnostic));
  const diagnostics = [...built.diagnostics, ...report.diagnostics];
  process.exitCode = exitStatus(diagnostics);
  if (flags.json) printJson({ ok: process.exitCode === 0, ...report, diagnostics });
  else for (const measured of report.kernels) console.log(`\n${formatKernel(measured, launch)}`);
}

function kernelName(text: string): string {
  if (/^[A-Za-z_][\w:]*(<.*>)?$/.test(text)) return text;
  throw new InvalidArgumentError(t`Expected a kernel's name, such as blur or 'blur<float, 3>'.`);
}

export function addProfileCommand(program: Command): void {
  withBuildOptions(program.command('profile'))
    .description(t`measure a program's kernels with Nsight Compute, or else time them`)
    .argument('[args...]', t`after --, in place of the project's arguments`)
    .option('--kernel <name>', t`measure only this one, and end the program there`, kernelName)
    .option('--launch <number>', t`which of a kernel's launches`, wholeNumber(1), 1)
    .option(
      '--max-frames <count>',
      t`end a program that shows pictures (default: one more than --launch)`,
      wholeNumber(1),
    )
    .action(profile);
}
