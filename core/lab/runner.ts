/** Keeps a host, a module and buffers alive between launches. After a fault it starts afresh by itself. */
import { clamp } from '../../protocol/clamp';
import type { Inputs, Slot, Timing } from '../../protocol/lab';
import { dimensions, gridBlocks, type Launch } from '../../protocol/launch';
import type { KernelNeeds } from '../../protocol/launch-faults';
import { bindArguments, buffersOf, type BufferPlan } from './arguments';
import type { Module } from './compiler';
import { DataFiles } from './contents';
import { DeviceBuffer } from './device-buffer';
import { LabFailure } from './failure';
import { endlessKernel, hostFailure, refuseLaunch, strayWrite } from './faults';
import { HostError, HostProcess, type HostCommand } from './host-process';
import type { Field } from './messages';
import { MAX_PIXEL_FILE_BYTES, pixelFile } from './pixel-files';
import { nameSlots, readSignature, type SlotType } from './signature';
import type { Subject } from './subject';

export interface Job {
  subject: Subject;
  module: Module;
  launch: Launch;
  inputs: Inputs;
  signal?: AbortSignal;
}

export interface Output {
  plan: BufferPlan;
  data: Buffer;
}

/** All that ends with a host. */
interface Resident {
  host: HostProcess;
  opened: Promise<unknown>;
  loaded?: { key: string; types: SlotType[]; resources: KernelNeeds; constants: number[] };
  buffers: Map<string, DeviceBuffer>;
  /** The last launch, if it ended well. */
  last?: { key: string; frame: number; fields: Field[]; elapsedMs: number };
}

const DEFAULT_TIMEOUT_SECONDS = { gpu: 5, cpu: 20 };

/** Timing goes in batches of about this long, so that an edit never waits for the whole of it. */
const BATCH_MS = 10;
const BUDGET_MS = 200;
const [LEAST_REPEATS, MOST_REPEATS] = [3, 100];

export class Runner {
  private resident: Resident;
  private readonly files = new DataFiles();
  private isClosed = false;

  constructor(private readonly command: HostCommand) {
    this.resident = this.start();
  }

  /** Swaps the module in, and tells what its kernel takes and needs. */
  load(job: Job): Promise<{ slots: Slot[]; resources: KernelNeeds }> {
    return this.guarded(job, async (resident) => {
      const { host } = resident;
      const {
        key,
        image,
        symbols: [kernel = '', ...constants],
      } = job.module;
      await resident.opened;
      if (resident.loaded?.key !== key) {
        const [[registers = 0, sharedBytes = 0, maxThreads], types, ...addresses] = await Promise.all([
          host.numbers('load', image, kernel),
          readSignature(host),
          ...constants.map((symbol) => host.numbers('symbol', symbol)),
        ]);
        resident.loaded = {
          key,
          types,
          resources: { registers, sharedBytes, maxThreads },
          constants: addresses.flat(),
        };
      }
      return { slots: nameSlots(resident.loaded.types, job.subject), resources: resident.loaded.resources };
    });
  }

  /** Launches once, from the state that the frame begins with, and reads the buffers that are `wanted`. */
  async run(
    job: Job,
    wanted: (plan: BufferPlan) => boolean,
    pixelStem?: string,
  ): Promise<{ outputs: Output[]; printed: string }> {
    const { subject, launch, inputs } = job;
    const { slots, resources } = await this.load(job);
    refuseLaunch(subject, launch, resources);
    const bound = await bindArguments(subject, slots, inputs, this.files);
    return this.guarded(job, async (resident) => {
      const { host, buffers, loaded } = resident;
      await this.prepareBuffers(resident, buffersOf(bound), inputs.frame);
      const values = bound.map((one) =>
        'value' in one
          ? one.value
          : new Uint8Array(BigUint64Array.of(BigInt(buffers.get(one.slot.name)?.address ?? 0)).buffer),
      );
      const constants = values.splice(slots.filter(({ group }) => group === 'arguments').length);
      const written = [...buffers.values()].filter(({ plan }) => plan.isWritten);
      const resets = written.flatMap(({ address, start, plan }) => [address, start, plan.bytes]);
      const fields = [
        ...gridBlocks(launch),
        ...dimensions(launch.block),
        launch.sharedBytes,
        written.length,
        ...resets,
        ...values,
      ];
      // In the order of the parameters, whichever was made last.
      const read = buffersOf(bound).flatMap((plan) => (wanted(plan) && buffers.get(plan.name)) || []);
      const fitsFile = read.reduce((sum, { plan }) => sum + plan.bytes, 0) <= MAX_PIXEL_FILE_BYTES;
      const stem = fitsFile && !subject.build.device.host && pixelStem;
      host.takeOutput();
      const [, [elapsedMs = 0], strays, outputs] = await Promise.all([
        Promise.all(constants.map((value, index) => host.call('write', loaded?.constants[index] ?? 0, value))),
        this.launch(job, fields, 1),
        Promise.all([...buffers.values()].map(async (buffer) => ({ buffer, address: await buffer.strayWrite() }))),
        Promise.all(
          read.map(async (buffer, index) => ({
            plan: buffer.plan,
            data: await buffer.read(stem ? pixelFile(stem, index) : undefined),
          })),
        ),
      ]);
      for (const { buffer, address } of strays) if (address !== undefined) throw strayWrite(subject, buffer, address);
      resident.last = { key: job.module.key, frame: inputs.frame, fields, elapsedMs };
      // What it printed comes on another stream.
      await new Promise(setImmediate);
      return { outputs, printed: host.takeOutput() };
    });
  }

  /** Repeats the last launch, each time from the same state. Null if there is none, or `isWanted` turns false. */
  async measure(
    job: Job,
    { repeats, isWanted = () => true }: { repeats?: number; isWanted?: () => boolean } = {},
  ): Promise<Timing | null> {
    const { last } = this.resident;
    if (last?.key !== job.module.key) return null;
    return this.guarded(job, async () => {
      const [warmMs = 0] = last.elapsedMs > BUDGET_MS ? [last.elapsedMs] : await this.launch(job, last.fields, 1);
      const fitting = (ms: number) => Math.floor(ms / Math.max(warmMs, 0.001));
      const total = repeats ?? clamp(fitting(BUDGET_MS), LEAST_REPEATS, MOST_REPEATS);
      const times: number[] = [];
      while (times.length < total) {
        if (!isWanted()) return null;
        const batch = repeats === undefined ? fitting(BATCH_MS) : fitting(BUDGET_MS);
        times.push(...(await this.launch(job, last.fields, Math.min(Math.max(batch, 1), total - times.length))));
      }
      times.sort((a, b) => a - b);
      const at = (fraction: number) => {
        const position = fraction * (total - 1);
        const [below = 0, above = below] = times.slice(Math.floor(position));
        return below + (above - below) * (position % 1);
      };
      return {
        device: job.subject.build.device.kind,
        medianMs: at(0.5),
        lowMs: at(0.25),
        highMs: at(0.75),
        repeats: total,
      };
    });
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.resident.host.stop();
  }

  private start(): Resident {
    const host = new HostProcess(this.command);
    const opened = host.call('open');
    // The first job hears of a failure.
    opened.catch(() => {});
    return { host, opened, buffers: new Map() };
  }

  /** A fault spoils the context, or memory, so any failure in the host ends it. */
  private async guarded<Result>(
    { subject, signal }: Job,
    work: (resident: Resident) => Promise<Result>,
  ): Promise<Result> {
    if (!this.resident.host.isAlive && !this.isClosed) this.resident = this.start();
    const { host, buffers } = this.resident;
    try {
      return await host.interruptible(work(this.resident), signal);
    } catch (error) {
      await host.stop();
      if (!this.isClosed) this.resident = this.start();
      signal?.throwIfAborted();
      throw error instanceof HostError
        ? hostFailure(subject, error.message, host.takeOutput(), [...buffers.values()])
        : error;
    }
  }

  private launch({ subject }: Job, fields: Field[], repeats: number): Promise<number[]> {
    const seconds = subject.launch.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS[subject.build.device.kind];
    return new Promise((resolve, reject: (error: LabFailure) => void) => {
      const timer = setTimeout(
        () => reject(endlessKernel(subject, seconds)),
        1000 * seconds + (repeats > 1 ? 5 * BUDGET_MS : 0),
      );
      this.resident.host
        .numbers('launch', repeats, ...fields)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  /** A later frame takes the results that feed it, an earlier one starts over, and the same one is run again. */
  private async prepareBuffers({ host, buffers, last }: Resident, plans: BufferPlan[], frame: number): Promise<void> {
    for (const [name, buffer] of buffers) {
      const plan = plans.find((one) => one.name === name && one.key === buffer.plan.key);
      if (plan) buffer.plan = plan;
      else await (buffers.delete(name), buffer.release());
    }
    for (const buffer of buffers.values()) {
      const { from, bytes } = buffer.plan;
      const source = buffers.get(from ?? '');
      if (!last || from === undefined) continue;
      if (frame < last.frame) await buffer.refill();
      else if (frame > last.frame && source) await host.call('copy', buffer.start, source.address, bytes);
    }
    for (const plan of plans)
      if (!buffers.has(plan.name)) buffers.set(plan.name, await DeviceBuffer.create(host, plan));
  }
}
