/** The logs are from Nsight Compute 2025.3.1 on an H200. */
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Counters, KernelProfile, Profile } from '../../protocol/profile';
import { describePoint, occupancyNotes, rooflinePoints, verdictOn } from '../../protocol/profile-words';
import { inspect } from '../../testing/cpu-program';
import { mutationsOf } from '../../testing/mutations';
import { fixturePath, TestProject } from '../../testing/project';
import { hasGpu } from '../../testing/tools';
import { nameInSignature } from '../kernels/signature';
import { openSite } from '../run/site';
import { parseProfilerLog } from './parse-metrics';
import { profiler, readProfile } from './profiler';

const read = (name: string) => readFileSync(fixturePath('profile', name), 'utf8');
const ALL = read('all.log');
const SAXPY_FLOPS = 2 * 2 ** 24;
const ITERATE_FLOPS = 2 * 1000 * 2 ** 22;

function measured(name: string, kernels = parseProfilerLog(ALL).kernels): KernelProfile & { counters: Counters } {
  const kernel = kernels.find((one) => one.name.endsWith(name));
  if (!kernel?.counters) throw new Error(`No counters for ${name}.`);
  return { ...kernel, counters: kernel.counters };
}

/** The operations that the counters imply, over those that the source has. */
function flopRatio({ counters, durationNs }: ReturnType<typeof measured>, precision: string, expected: number): number {
  const { flopsPerSecond = 0 } = counters.arithmetic.find((work) => work.precision === precision) ?? {};
  return (flopsPerSecond * durationNs) / 1e9 / expected;
}

describe("Nsight Compute's log", () => {
  test('gives the launch and its figures', () => {
    const saxpy = measured('saxpy');
    expect(saxpy).toMatchObject({ grid: [65536, 1, 1], block: [256, 1, 1], durationNs: 58_432, sharedBytes: 0 });
    expect(saxpy.counters).toMatchObject({
      computeShare: expect.closeTo(0.3446, 4),
      memoryShare: expect.closeTo(0.6513, 4),
      achievedOccupancy: expect.closeTo(0.743, 4),
      theoreticalOccupancy: 1,
      multiprocessors: 132,
    });
    expect(saxpy.counters.stalls[0]).toEqual({ reason: 'long_scoreboard', share: expect.closeTo(0.84, 1) });
    // An H200 is rated at 4.8 TB/s.
    expect((saxpy.counters.dram?.peakBytesPerSecond ?? 0) / 1e12).toBeCloseTo(4.8, 1);
  });

  test('counts the arithmetic that the source has', () => {
    expect(flopRatio(measured('saxpy'), 'FP32', SAXPY_FLOPS)).toBeCloseTo(1, 2);
    expect(flopRatio(measured('iterate<float>'), 'FP32', ITERATE_FLOPS)).toBeCloseTo(1, 2);
    expect(flopRatio(measured('iterate<double>'), 'FP64', ITERATE_FLOPS)).toBeCloseTo(1, 2);
  });

  test.for([
    ['saxpy', 'Limited by memory', [/^FP32: .* of what memory allows/]],
    ['iterate<float>', 'Limited by computation', [/^FP32: .* of the GPU's peak/]],
    ['count', 'The grid is too small to fill the GPU', []],
  ] as const)('tells what limits %s', ([name, title, points]) => {
    const kernel = measured(name);
    expect(verdictOn(kernel, kernel.counters).title).toBe(title);
    expect(rooflinePoints(kernel.counters).map(describePoint)).toEqual(points.map((one) => expect.stringMatching(one)));
  });

  test('tells what limits occupancy', () => {
    expect(occupancyNotes(measured('count').counters)).toEqual([
      'Theoretical occupancy is limited by blocks per SM.',
      'The grid has too few blocks to reach the theoretical occupancy.',
    ]);
  });

  test('reads the same with the marks of another locale, and with CRLF', () => {
    const german = ALL.replace(/"\d[\d,.]*"/g, (cell) => cell.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.')));
    expect(parseProfilerLog(german.replaceAll('\n', '\r\n'))).toEqual(parseProfilerLog(ALL));
  });

  test('when damaged, gives whole kernels or none', () => {
    const check = (log: string) => {
      for (const { counters, ...launch } of parseProfilerLog(log).kernels) {
        const figures = [launch, { ...counters, dram: counters?.dram ?? 0 }, counters && rooflinePoints(counters)];
        // JSON has null for what is not finite.
        expect(JSON.stringify(figures)).not.toContain('null');
      }
    };
    fc.assert(fc.property(mutationsOf([ALL, read('kernel-failed.log')]), check), { seed: 8, numRuns: 300 });
  });
});

describe('a run that measured nothing', () => {
  const outcome = (log: string, status: number | null) =>
    readProfile({ target: '.', kernel: 'blur', launch: 1 }, { kind: 'gpu', name: 'GPU' }, log, status);

  test.for([
    ['no-match.log', 0, 'not-launched'],
    ['kernel-failed.log', 9, 'kernel-failed'],
    ['stopped.log', null, 'profile-stopped'],
  ] as const)('says why: %s', ([log, status, code]) => {
    expect(outcome(read(log), status)).toEqual({
      report: expect.objectContaining({ kernels: [], diagnostics: [expect.objectContaining({ code })] }),
    });
  });

  test.for([
    [
      'ERR_NVGPUCTRPERM - The user does not have permission to access NVIDIA GPU Performance Counters',
      'counters-forbidden',
    ],
    ['Profiling failed because a driver resource was unavailable.', 'counters-busy'],
    ['Failed to initialize the profiler: LibraryNotLoaded.', 'profiler-cannot-start'],
    ['Something new', 'profiler-failed'],
  ])('is timed instead: %s', ([error, code]) => {
    const { report, next } = outcome(`==ERROR== ${error}\n${read('no-match.log')}`, 1);
    expect(report.fallback).toMatchObject({ code, evidence: error });
    expect(next).toBeDefined();
  });
});

test('with no Nsight Compute, the run is skipped for a traced one', async () => {
  const run = { program: 'a', args: [], workingDirectory: new TestProject().folder, environment: {} };
  const site = await openSite({ run, device: { kind: 'gpu', name: 'GPU' } });
  const bare = { ...site, findTool: () => Promise.resolve(undefined) };
  await expect(profiler({ target: '.', launch: 1 }).command(run, bare)).rejects.toMatchObject({
    stage: { report: { fallback: { code: 'no-profiler' } }, next: { build: { watcher: 'trace' } } },
  });
  await site.close();
});

test.for([
  ['void filters::shift<int, (int)-1>(const int *, T1 *)', 'filters::shift<int, -1>'],
  ['<unnamed>::apply(void (*)(int), int)', 'apply'],
  ['void pick<(bool)1>(int *)', 'pick<true>'],
  ['plain', 'plain'],
])('the name in %s', ([signature = '', name]) => expect(nameInSignature(signature)).toBe(name));

async function profile(...args: string[]) {
  const { stdout, status } = await new TestProject({ 'kernels.cu': read('kernels.cu') }).cli([
    'profile',
    '.',
    '--json',
    ...args,
  ]);
  return { ...(JSON.parse(stdout) as Profile), status };
}

describe('on the CPU device', () => {
  test('the chosen launch is timed, with the reason', async () => {
    expect(await profile('--device=cpu', '--kernel=saxpy', '--launch=2', 'small')).toMatchObject({
      status: 0,
      fallback: { code: 'cpu-device' },
      kernels: [{ name: 'saxpy', block: [128, 1, 1], timing: { launches: 2 } }],
    });
  });

  test("a template's instances are told apart", async () => {
    const { kernels } = await profile('--device=cpu', '--kernel=iterate<double>', 'small');
    expect(kernels).toMatchObject([{ name: 'maths::iterate<double>', timing: { launches: 1 } }]);
  });

  test('an endless program is ended, and the launch that it was in is not timed', async () => {
    const project = new TestProject({
      'main.cu': `__global__ void wait(volatile int *flag) { while (*flag); }
        int main() {
          int *flag;
          cudaMallocManaged(&flag, sizeof *flag);
          for (*flag = 0;; ++*flag) wait<<<1, 1>>>(flag), cudaDeviceSynchronize();
        }`,
    });
    const { stdout } = await project.cli(['profile', '.', '--json', '--device=cpu', '--kernel=wait']);
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, diagnostics: [], kernels: [{ timing: { launches: 1 } }] });
  });

  test('a kernel that was not launched is an error', async () => {
    expect(await profile('--device=cpu', '--kernel=saxp', 'small')).toMatchObject({
      status: 1,
      diagnostics: [{ code: 'not-launched' }],
    });
  });
});

describe.skipIf(!hasGpu)('on a GPU', () => {
  test('after a refusal, the chosen launch is timed', async () => {
    const project = new TestProject({ 'kernels.cu': read('kernels.cu') });
    const { run, device } = await project.build({ device: 'gpu', toRun: true, watcher: 'trace' });
    const options = { target: project.folder, kernel: 'iterate<double>', launch: 1 };
    const next = device && readProfile(options, device, '==ERROR== ERR_NVGPUCTRPERM', 1).next;
    if (!run || !next) throw new Error('There is nothing to run.');
    expect((await inspect({ run, device }, next)).report.report).toMatchObject({
      fallback: { code: 'counters-forbidden' },
      kernels: [{ name: 'maths::iterate<double>', grid: [16384, 1, 1], timing: { launches: 1 } }],
    });
  });

  test('each kernel is measured', async () => {
    const { kernels } = await profile('--device=gpu');
    expect(kernels).toHaveLength(4);
    expect(flopRatio(measured('saxpy', kernels), 'FP32', SAXPY_FLOPS)).toBeCloseTo(1, 1);
    expect(flopRatio(measured('iterate<double>', kernels), 'FP64', ITERATE_FLOPS)).toBeCloseTo(1, 1);
  });

  test.for([
    ['saxpy', 2, { name: 'saxpy', block: [128, 1, 1] }],
    ['maths::iterate<double>', 1, { name: expect.stringContaining('iterate<double>') }],
  ] as const)('%s is measured at launch %i', async ([name, launch, kernel]) => {
    expect(await profile('--device=gpu', `--kernel=${name}`, `--launch=${launch}`)).toMatchObject({
      status: 0,
      kernels: [{ ...kernel, counters: expect.anything() }],
    });
  });
});
