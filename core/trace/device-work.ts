/** The devices' side of a trace. */
import { findArchitecture } from '../../protocol/architectures';
import { t } from '../../protocol/i18n';
import { occupancyOf } from '../../protocol/occupancy';
import {
  NO_ROW,
  type Allocations,
  type Launches,
  type Trace,
  type TraceDevice,
  type TraceStream,
  type Transfers,
  type Work,
} from '../../protocol/trace-model';
import type { HostSide } from './calls';
import type { Clock } from './clock';
import type { KernelIdentity } from './kernel-summary';
import { ALLOCATION, inSlices, LAUNCH, RELEASE, TRANSFER, WORK, type Records } from './records';
import { Table } from './table';

export interface DeviceSide extends Pick<Trace, 'devices' | 'streams' | 'launches' | 'transfers' | 'allocations'> {
  /** What `launches.kernel` refers to. */
  identities: KernelIdentity[];
}

export class DeviceWork {
  private readonly devices = new Table<TraceDevice>();
  private readonly streams = new Table<TraceStream>();
  private readonly identities = new Table<KernelIdentity>();
  /** For each process, by id. */
  private readonly streamNumbers: Map<number, number>[];
  private streamCount = 0;

  constructor(
    private readonly records: Records,
    private readonly clock: Clock,
    private readonly host: HostSide,
  ) {
    this.streamNumbers = records.processes.map(({ devices, streams, defaultStreams }) => {
      const defaults = devices.size > 0 ? [...defaultStreams] : [0];
      return new Map([
        ...defaults.map((id) => [id, 0] as const),
        ...streams.map((id) => [id, ++this.streamCount] as const),
      ]);
    });
  }

  async read(): Promise<DeviceSide> {
    const [launches, transfers, allocations] = [
      await this.launches(),
      await this.transfers(),
      await this.allocations(),
    ];
    const streams = this.streams.values.toSorted((a, b) => a.device - b.device || a.number - b.number);
    const sortedRows = new Map(streams.map((stream, row) => [stream, row]));
    const moved = this.streams.values.map((stream) => sortedRows.get(stream) ?? 0);
    for (const { stream, count } of [launches, transfers])
      await inSlices(count, (row) => (stream[row] = moved[stream[row] ?? 0] ?? 0));
    return {
      devices: this.devices.values,
      identities: this.identities.values,
      streams,
      launches,
      transfers,
      allocations,
    };
  }

  private deviceRow(id: number): number {
    return this.devices.rowOf(id, () => {
      const gpu = this.records.processes.map(({ devices }) => devices.get(id)).find(Boolean);
      return gpu
        ? { number: id, name: gpu.name, architecture: `sm_${gpu.architecture}` }
        : { number: id, name: t`CPU device ${id}`, architecture: null };
    });
  }

  private streamRow(at: number): number {
    const { word } = this.records;
    const [device, id] = [this.deviceRow(word(at + WORK.device)), word(at + WORK.stream)];
    const numbers = this.streamNumbers[this.records.processAt(at)];
    let number = numbers?.get(id);
    // The driver makes streams of its own, for graphs and for each thread.
    if (number === undefined) numbers?.set(id, (number = ++this.streamCount));
    return this.streams.rowOf((number ?? 0) * 1024 + device, () => ({ device, number: number ?? 0 }));
  }

  private async workOf(events: number[]): Promise<Work> {
    const spans = await this.clock.spansOf(events);
    const work = { ...spans, stream: new Uint32Array(spans.count), call: new Int32Array(spans.count) };
    await inSlices(spans.count, (row) => {
      work.stream[row] = this.streamRow(events[row] ?? 0);
      work.call[row] = this.host.callOf(events[row] ?? 0);
    });
    return work;
  }

  private async launches(): Promise<Launches> {
    const { word, processes } = this.records;
    const events = this.clock.inOrder(this.records.events.launch);
    const count = events.length;
    const launches: Launches = {
      ...(await this.workOf(events)),
      kernel: new Uint32Array(count),
      number: new Uint32Array(count),
      grid: new Uint32Array(3 * count),
      block: new Uint32Array(3 * count),
      sharedBytes: new Uint32Array(count),
      occupancy: new Float32Array(count),
    };
    const gpus = this.devices.values.map(({ architecture }) => findArchitecture(architecture ?? ''));
    const [kernelRows, occupancies] = [new Table<number>(), new Table<number>()];
    await inSlices(count, (row) => {
      const at = events[row] ?? 0;
      const [process, text] = [this.records.processAt(at), word(at + LAUNCH.name)];
      const [registers, sharedBytes] = [word(at + LAUNCH.registers), word(at + LAUNCH.sharedBytes)];
      let threads = 1;
      for (let axis = 0; axis < 3; axis++) {
        launches.grid[3 * row + axis] = word(at + LAUNCH.grid + axis);
        threads *= launches.block[3 * row + axis] = word(at + LAUNCH.block + axis);
      }
      const known = kernelRows.rowOf((text * processes.length + process) * 256 + registers, () => {
        const name = processes[process]?.texts[text] ?? '';
        return this.identities.rowOf(`${registers} ${name}`, () => ({ name, registers: registers || null }));
      });
      const device = this.deviceRow(word(at + WORK.device));
      const demand = occupancies.rowOf(
        ((sharedBytes * gpus.length + device) * 256 + registers) * 2048 + threads,
        () => {
          const gpu = gpus[device];
          return gpu ? occupancyOf({ threads, registers, sharedBytes }, gpu).occupancy : NaN;
        },
      );
      launches.kernel[row] = kernelRows.values[known] ?? 0;
      launches.number[row] = this.host.launchNumberOf(launches.call[row] ?? NO_ROW);
      launches.sharedBytes[row] = sharedBytes;
      launches.occupancy[row] = occupancies.values[demand] ?? NaN;
    });
    return launches;
  }

  private async transfers(): Promise<Transfers> {
    const events = this.clock.inOrder(this.records.events.transfer);
    const [kind, bytes] = [new Uint8Array(events.length), new Float64Array(events.length)];
    await inSlices(events.length, (row) => {
      kind[row] = this.records.word((events[row] ?? 0) + TRANSFER.kind);
      bytes[row] = this.records.number((events[row] ?? 0) + TRANSFER.bytes);
    });
    return { ...(await this.workOf(events)), kind, bytes };
  }

  private async allocations(): Promise<Allocations> {
    const { records, clock, host } = this;
    const numbered = records.processes.map((): number[] => []);
    const numbers = new Map(
      records.events.allocation.map((at) => [at, numbered[records.processAt(at)]?.push(at) ?? 0]),
    );
    const releases = new Map(
      records.events.release.map((at) => [
        numbered[records.processAt(at)]?.[records.word(at + RELEASE.allocation) - 1],
        at,
      ]),
    );
    const events = clock.inOrder(records.events.allocation);
    const count = events.length;
    const own: Allocations = {
      count,
      startNs: new Float64Array(count),
      endNs: new Float64Array(count),
      number: new Uint32Array(count),
      kind: new Uint8Array(count),
      device: new Uint32Array(count),
      address: new BigUint64Array(count),
      bytes: new Float64Array(count),
      pitchBytes: new Float64Array(count),
      call: new Int32Array(count),
      freeCall: new Int32Array(count),
    };
    await inSlices(count, (row) => {
      const at = events[row] ?? 0;
      const release = releases.get(at);
      own.startNs[row] = clock.startOf(at);
      own.endNs[row] = release === undefined ? clock.durationNs : clock.startOf(release);
      own.number[row] = numbers.get(at) ?? 0;
      own.kind[row] = records.word(at + ALLOCATION.kind);
      own.device[row] = this.deviceRow(records.word(at + ALLOCATION.device));
      own.address[row] = records.address(at + ALLOCATION.address);
      own.bytes[row] = records.number(at + ALLOCATION.bytes);
      own.pitchBytes[row] = records.number(at + ALLOCATION.pitchBytes);
      own.call[row] = host.callOf(at);
      own.freeCall[row] = release === undefined ? NO_ROW : host.callOf(release);
    });
    return own;
  }
}
