import { NO_ROW, type KernelSummary, type Trace } from '../protocol/trace-model';

const KERNELS = ['blur', 'reduce<float>', 'scan'];
const NAMES = ['cudaLaunchKernel', 'cudaMemcpyAsync', 'cudaMalloc', 'cudaFree', 'cudaErrorInvalidValue'];
const STREAMS = 3;

/** The same numbers from 0 to 1 for the same seed. */
function seededRandom(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** So many calls from two threads. Each launches, copies, allocates or fails. */
export function generateTrace(callCount: number, seed = 1): Trace {
  const random = seededRandom(seed);
  const pick = (below: number) => Math.floor(random() * below);
  const streamFreeNs = Array.from({ length: STREAMS }, () => 0);
  let nowNs = 0;
  const steps = Array.from({ length: callCount }, (_, call) => {
    const callStartNs = (nowNs += pick(3000));
    nowNs += 500 + pick(4000);
    const name = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][pick(10)] ?? 0;
    const [stream, kernel] = [pick(STREAMS), pick(KERNELS.length)];
    const startNs = name < 2 ? Math.max(nowNs + pick(2000), streamFreeNs[stream] ?? 0) : nowNs;
    const endNs = startNs + pick(name < 2 ? 6000 * (kernel + 1) : 1_000_000);
    if (name < 2) streamFreeNs[stream] = endNs;
    return { call, name, stream, kernel, callStartNs, callEndNs: nowNs, startNs, endNs, bytes: 4 << pick(20) };
  });
  type Step = (typeof steps)[number];
  const named = (name: number) => steps.filter((step) => step.name === name).sort((a, b) => a.startNs - b.startNs);
  const spans = (rows: Step[]) => ({
    count: rows.length,
    startNs: Float64Array.from(rows, (row) => row.startNs),
    endNs: Float64Array.from(rows, (row) => row.endNs),
    call: Int32Array.from(rows, (row) => row.call),
  });
  const work = (rows: Step[]) => ({ ...spans(rows), stream: Uint32Array.from(rows, (row) => row.stream) });
  const [launches, transfers, allocations] = [named(0), named(1), named(2)];
  const places = [10, 20, 30, 40].map((line) => ({ file: '/project/main.cu', line }));

  function summarize(name: string, kernel: number): KernelSummary {
    const timesNs = launches.map((row) => (row.kernel === kernel ? row.endNs - row.startNs : -1));
    const own = timesNs.filter((timeNs) => timeNs >= 0).sort((a, b) => a - b);
    return {
      name,
      registers: 16 * (kernel + 1),
      launches: own.length,
      totalNs: own.reduce((sum, timeNs) => sum + timeNs, 0),
      minNs: own[0] ?? 0,
      maxNs: own.at(-1) ?? 0,
      longest: timesNs.indexOf(own.at(-1) ?? 0),
      grid: [8 << kernel, 8, 1],
      block: [16, 16, 1],
      sharedBytes: 0,
      occupancy: 1 / (kernel + 1),
      place: places[0] ?? null,
      sizesVary: false,
    };
  }

  return {
    durationNs: steps.reduce((latest, step) => Math.max(latest, step.endNs), 0),
    names: NAMES,
    places,
    devices: [{ number: 0, name: 'Generated GPU', architecture: 'sm_90' }],
    streams: streamFreeNs.map((_, number) => ({ device: 0, number })),
    threads: [1, 2].map((threadId) => ({ processId: 1, threadId })),
    calls: {
      count: callCount,
      startNs: Float64Array.from(steps, (step) => step.callStartNs),
      endNs: Float64Array.from(steps, (step) => step.callEndNs),
      thread: Uint32Array.from(steps, (step) => step.stream % 2),
      name: Uint32Array.from(steps, (step) => step.name),
      place: Int32Array.from(steps, (step) => step.name),
      error: Int32Array.from(steps, (step) => (step.name === 3 ? 4 : NO_ROW)),
    },
    launches: {
      ...work(launches),
      kernel: Uint32Array.from(launches, (row) => row.kernel),
      number: Uint32Array.from(launches, (_, row) => row + 1),
      grid: Uint32Array.from(launches.flatMap((row) => [8 << row.kernel, 8, 1])),
      block: Uint32Array.from(launches.flatMap(() => [16, 16, 1])),
      sharedBytes: new Uint32Array(launches.length),
      occupancy: Float32Array.from(launches, (row) => 1 / (row.kernel + 1)),
    },
    transfers: {
      ...work(transfers),
      kind: Uint8Array.from(transfers, (row) => [0, 1, 4][row.kernel] ?? 0),
      bytes: Float64Array.from(transfers, (row) => row.bytes),
    },
    allocations: {
      ...spans(allocations),
      number: Uint32Array.from(allocations, (_, row) => row + 1),
      kind: new Uint8Array(allocations.length),
      device: new Uint32Array(allocations.length),
      address: BigUint64Array.from(allocations, (_, row) => 0x7f0000000000n + (BigInt(row) << 22n)),
      bytes: Float64Array.from(allocations, (row) => row.bytes),
      pitchBytes: new Float64Array(allocations.length),
      freeCall: new Int32Array(allocations.length).fill(NO_ROW),
    },
    kernels: KERNELS.map(summarize),
    diagnostics: [],
  };
}
