/** One kernel, run again as its text and arguments change. */
import pLimit from 'p-limit';
import { FIRST_INPUTS, type Inputs, type LabResult, type LabSetup, type Slot, type Timing } from '../../protocol/lab';
import { launchSchema } from '../../protocol/launch';
import type { QueueListener } from '../../protocol/remote';
import { hashOf } from '../fingerprint';
import { refuseMissingConstants } from './arguments';
import { diagnosticsOf } from './failure';
import { openRig, rigKey, subjectAt, type Rig } from './rig';
import type { Job } from './runner';
import { findSubject, homeOf, type LabRequest, type Subject } from './subject';

function setupOf(subject: Subject): LabSetup {
  const homes = launchSchema.keyof().options.map((field) => [field, homeOf(subject, field)]);
  return {
    device: subject.build.device,
    launch: subject.launch,
    homes: Object.fromEntries(homes) as LabSetup['homes'],
  };
}

export class Lab {
  private readonly lifetime = new AbortController();
  private readonly inTurn = pLimit(1);
  private interruption = new AbortController();
  private rig?: Rig & { key: string };
  /** Kept until it has compiled, so that an interrupted edit is not lost. */
  private unread?: LabRequest;
  /** To start over with after a lost connection or job. */
  private latest?: LabRequest;
  private state: { setup?: LabSetup; job?: Job; diagnostics?: LabResult['diagnostics'] } = {};

  constructor(private readonly onQueue?: QueueListener) {}

  /**
   * With a request, sources and sheets are read again. With `pixelStem`, a picture with no data is in its pixel file.
   * Null if it was interrupted.
   */
  frame(inputs: Inputs, request?: LabRequest, pixelStem?: string): Promise<LabResult | null> {
    return this.work(async (signal) => {
      this.unread = request ?? this.unread ?? (this.rig?.place.isLost() ? this.latest : undefined);
      if (this.unread) await this.read(this.unread, signal);
      this.unread = undefined;
      const { job, setup, diagnostics = [] } = this.state;
      const failed = { ok: false, setup, frames: [], output: '' };
      if (!job || !this.rig) return { ...failed, diagnostics };
      try {
        const { outputs, printed } = await this.rig.runner.run(
          { ...job, inputs, signal },
          ({ isShown }) => isShown,
          pixelStem,
        );
        const frames = outputs.map(({ plan: { name, layout }, data }) => ({
          name,
          ...layout,
          bottomUp: false,
          opaque: false,
          data,
        }));
        return { ok: true, setup, frames, diagnostics: [], output: printed };
      } catch (error) {
        return { ...failed, diagnostics: diagnosticsOf(error, this.latest?.target ?? '.') };
      }
    });
  }

  /** Times the last frame's launch. It gives way, with null, to any other request. */
  measure(): Promise<Timing | null> {
    return this.work(async (signal) => {
      const { job } = this.state;
      if (!job || !this.rig) return null;
      return this.rig.runner.measure({ ...job, signal }, { isWanted: () => this.inTurn.pendingCount === 0 });
    });
  }

  /** What the kernel takes, from the compiler. */
  async slotsOf(subject: Subject): Promise<Slot[]> {
    return (await this.inTurn(() => this.load(subject, this.lifetime.signal))).slots;
  }

  /** Gives up the compile or kernel under way. */
  interrupt(): void {
    this.interruption.abort();
    this.interruption = new AbortController();
  }

  async close(): Promise<void> {
    this.lifetime.abort();
    await this.rig?.runner.close();
    await this.inTurn(async () => this.rig?.close());
  }

  private work<Result>(run: (signal: AbortSignal) => Promise<Result>): Promise<Result | null> {
    const signal = AbortSignal.any([this.lifetime.signal, this.interruption.signal]);
    return this.inTurn(async () => {
      this.lifetime.signal.throwIfAborted();
      return run(signal);
    }).catch((error: unknown) => (signal.aborted ? null : Promise.reject(error)));
  }

  private async load(given: Subject, signal: AbortSignal): Promise<{ job: Job; slots: Slot[] }> {
    signal.throwIfAborted();
    const key = rigKey(given.build);
    if (this.rig?.key !== key || this.rig.place.isLost()) {
      await this.rig?.close();
      this.rig = undefined;
      // The host is needed whatever is typed meanwhile.
      this.rig = { ...(await openRig(given.build, this.lifetime.signal, { onQueue: this.onQueue })), key };
    }
    const subject = subjectAt(this.rig.place, given);
    const module = await this.rig.compiler.compile(subject, signal).catch((error: unknown) => {
      if (!signal.aborted) refuseMissingConstants(subject);
      throw error;
    });
    const job = { subject, module, launch: subject.launch, inputs: FIRST_INPUTS };
    return { job, slots: (await this.rig.runner.load({ ...job, signal })).slots };
  }

  private async read(request: LabRequest, signal: AbortSignal): Promise<void> {
    this.latest = request;
    let setup: LabSetup | undefined;
    try {
      const subject = await findSubject(request, this.lifetime.signal);
      setup = setupOf(subject);
      const { job, slots } = await this.load(subject, signal);
      const { key, compiler, compileMs } = job.module;
      const { grid, block, sharedBytes } = subject.launch;
      this.state = {
        job,
        setup: {
          ...setup,
          device: job.subject.build.device,
          slots,
          compiler,
          compileMs,
          version: hashOf([key, grid, block, sharedBytes]),
        },
      };
    } catch (error) {
      this.state = { setup, diagnostics: diagnosticsOf(error, request.target) };
    }
  }
}
