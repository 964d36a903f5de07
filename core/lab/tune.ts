/** Tries each variant of a launch, checks its results against the baseline's, and times it. */
import { setMaxListeners } from 'node:events';
import { elementBytes } from '../../protocol/frame';
import { t } from '../../protocol/i18n';
import { FIRST_INPUTS, type Trial, type TuneResult, type Variant } from '../../protocol/lab';
import type { Sweep } from '../../protocol/launch';
import type { QueueListener } from '../../protocol/remote';
import { figure } from '../../protocol/words';
import { UserError } from '../user-error';
import type { Module } from './compiler';
import { decoder, isFloat } from './elements';
import { diagnosticsOf, LabFailure } from './failure';
import { refuseLaunch } from './faults';
import { openRig, subjectAt, type Place, type Rig } from './rig';
import type { Output, Runner } from './runner';
import { spread } from './spread';
import { findSubject, type LabRequest, type Subject } from './subject';
import { baselineOf, changesFor, launchOf, settingsOf, variantsOf } from './sweep';

export interface TuneOptions {
  signal: AbortSignal;
  /** Stronger than the launch's own. */
  sweep?: Sweep;
  onTrial?: (trial: Trial, total: number) => void;
  onQueue?: QueueListener;
}

const DEFAULT_TOLERANCE = 1e-5;
const DEFAULT_REPEATS = { gpu: 20, cpu: 5 };

/** Integers must be equal. A float may differ by `tolerance` times its size plus the buffer's mean size. */
function firstDifference({ plan, data }: Output, expected: Buffer, tolerance: number): string | undefined {
  if (data.equals(expected)) return undefined;
  if (data.length !== expected.length) return t`\`${plan.name}\` has another size than the baseline's.`;
  const { type } = plan.layout;
  const [got, wanted, size] = [decoder(type, data), decoder(type, expected), elementBytes(type)];
  const length = data.length / size;
  let index = 0;
  if (isFloat(type)) {
    let mean = 0;
    for (let at = 0; at < length; at++) if (Number.isFinite(wanted(at))) mean += Math.abs(wanted(at)) / length;
    const isClose = (a: number, b: number) =>
      Object.is(a, b) || (Number.isFinite(b) && Math.abs(a - b) <= tolerance * (Math.abs(b) + mean));
    while (index < length && isClose(got(index), wanted(index))) index++;
  } else {
    index = Math.floor(data.findIndex((byte, at) => byte !== expected[at]) / size);
  }
  return index < length
    ? t`Number ${figure(index)} of \`${plan.name}\` is ${got(index)}, and the baseline's is ${wanted(index)}.`
    : undefined;
}

function failedTrial(variant: Variant, error: unknown, otherwise: Trial['status']): Trial {
  const { code = '', message } = diagnosticsOf(error, '.').find(({ severity }) => severity === 'error') ?? {};
  return { ...variant, status: code.startsWith('launch-') ? 'skipped' : otherwise, reason: message };
}

const medianOf = ({ timing }: Trial) => timing?.medianMs ?? Number.MAX_VALUE;

async function runSweep(subject: Subject, rig: Rig, { signal, onTrial, sweep: given }: TuneOptions) {
  const { kind } = subject.build.device;
  const sweep = { ...subject.launch.tune, ...given };
  const { tolerance = DEFAULT_TOLERANCE, repeats = DEFAULT_REPEATS[kind] } = sweep;
  const variants = variantsOf(subject, sweep);
  const modules = new Map<string, Promise<Module>>();
  const compile = (variant: Variant) => {
    const settings = settingsOf(subject, variant);
    const key = JSON.stringify([settings['cuda.maxRegisters'], settings.defines?.toSorted()]);
    const module = modules.get(key) ?? rig.compiler.compile(subject, signal, settings);
    modules.set(key, module);
    return module;
  };
  const trials: Trial[] = [];
  const record = (trial: Trial) => {
    trials.push(trial);
    onTrial?.(trial, variants.length);
  };

  let expected: Output[] | undefined;
  async function attempt(variant: Variant, module: Module, runner = rig.runner): Promise<Trial> {
    const job = { subject, module, launch: launchOf(subject, variant), inputs: FIRST_INPUTS, signal };
    const { outputs } = await runner.run(job, ({ isWritten }) => isWritten);
    const known = { ...variant, ...(kind === 'gpu' && { registers: (await runner.load(job)).resources.registers }) };
    expected ??= outputs;
    const reason = outputs
      .map((output) =>
        firstDifference(
          output,
          expected?.find(({ plan }) => plan.name === output.plan.name)?.data ?? Buffer.of(),
          tolerance,
        ),
      )
      .find(Boolean);
    if (reason) return { ...known, status: 'wrong', reason };
    return { ...known, status: 'ok', timing: (await runner.measure(job, { repeats })) ?? undefined };
  }

  const original = baselineOf(subject);
  const launchable = variants.filter((variant) => {
    try {
      refuseLaunch(subject, launchOf(subject, variant));
      return true;
    } catch (error) {
      record(failedTrial(variant, error, 'skipped'));
      return false;
    }
  });
  const compiled = Promise.allSettled([original, ...launchable].map(compile));
  // A compiler at work would slow the CPU device down. A GPU is timed meanwhile.
  if (kind === 'cpu') await compiled;
  const own = await compile(original);
  await attempt(original, own);
  if (expected?.length === 0)
    throw new UserError('tune-output', t`The kernel writes no buffer, so no variant could be checked.`);
  async function work(variant: Variant, runner: Runner, place: Place): Promise<void> {
    // A lost connection or job is not the variant's fault.
    const failing = (status: Trial['status']) => (error: unknown) => {
      if (place.isLost()) throw error;
      return failedTrial(variant, error, status);
    };
    const trial = await compile(variant).then(
      (module) => attempt(variant, module, runner).catch(failing('crashed')),
      failing('not-compiled'),
    );
    record(place.job ? { ...trial, job: place.job } : trial);
  }
  const moreJobs = rig.place.job ? subject.build.context.settings['slurm.sweepJobs'] - 1 : 0;
  await spread(rig, { items: launchable, moreJobs, warm: (runner) => attempt(original, own, runner), work, signal });
  // Timed last, when the device is as warm as it was for the others. This also shows whether it repeats itself.
  const baseline = await attempt(original, own);
  if (baseline.status !== 'ok') {
    const message = t`The baseline gives different results from run to run, so no variant can be checked. ${baseline.reason}`;
    throw new LabFailure([
      {
        ...subject.place,
        severity: 'error',
        code: 'tune-unsteady',
        message,
        fix: t`Look for a race, or raise "tolerance".`,
      },
    ]);
  }
  return { baseline, trials: trials.sort((a, b) => medianOf(a) - medianOf(b)), compiles: modules.size };
}

export async function tune(request: LabRequest, options: TuneOptions): Promise<TuneResult> {
  const startedMs = performance.now();
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  setMaxListeners(0, signal);
  const planned = await findSubject(request, signal);
  const rig = await openRig(planned.build, signal, { keepsAll: true, onQueue: options.onQueue });
  const subject = subjectAt(rig.place, planned);
  try {
    const found = await runSweep(subject, rig, { ...options, signal });
    const [best] = found.trials;
    const isOriginal =
      best &&
      JSON.stringify([launchOf(subject, best).block, settingsOf(subject, best)]) ===
        JSON.stringify([subject.launch.block, settingsOf(subject, found.baseline)]);
    const winner =
      best?.timing && !isOriginal && best.timing.highMs < (found.baseline.timing?.lowMs ?? 0) ? best : undefined;
    const changes = winner ? changesFor(subject, winner) : [];
    return {
      device: subject.build.device,
      ...found,
      winner,
      changes,
      elapsedMs: Math.round(performance.now() - startedMs),
    };
  } finally {
    ending.abort();
    await rig.close();
  }
}
