import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { NO_ROW, placeOfCall, type SnapshotRequest } from '../../protocol/trace-model';
import { inspect, toolchain } from '../../testing/cpu-program';
import { fixturePath, TestProject } from '../../testing/project';
import { DEVICES } from '../../testing/tools';
import { commentAt, expectEverything } from '../../testing/traces';
import { build } from '../build/build';
import type { BuildRequest } from '../build/prepare';
import { tracer, type TraceOptions } from './tracer';

async function traceable(target: string, request: Partial<BuildRequest>) {
  const { run, device, diagnostics } = await build({ target, toolchain, watcher: 'trace', ...request });
  if (!run || !device) throw new Error(JSON.stringify(diagnostics));
  return (args: string[] = [], options: Partial<TraceOptions> = {}) =>
    inspect({ run: { ...run, args }, device }, tracer({ target, ...options }));
}

describe.for(DEVICES)('on the $device', ({ device, usable }) => {
  describe.skipIf(!usable)('a trace', () => {
    let [everything, endings]: Awaited<ReturnType<typeof traceable>>[] = [];
    beforeAll(async () => {
      [everything, endings] = await Promise.all(
        ['everything', 'endings'].map((name) => traceable(fixturePath('trace', name), { device })),
      );
    }, 120_000);

    test('has each launch, transfer, allocation and failure on its line', async () => {
      const { report, stdout } = await everything();
      expect(stdout).toMatch(/^it did fail\ninvalid.*\n192\n$/);
      expectEverything(report);
    });

    test('is the same for a debug build in an awkward folder', async () => {
      const files = ['main.cu', 'helpers.h'].map((name) => [
        name,
        readFileSync(fixturePath('trace', 'everything', name)),
      ]);
      const project = new TestProject(Object.fromEntries(files));
      const { report } = await (await traceable(project.folder, { device, configuration: 'Debug' }))();
      expectEverything(report);
      expect(new Set(report.places.map(({ file }) => file))).toEqual(
        new Set([project.path('main.cu'), project.path('helpers.h')]),
      );
    });

    test("has the lines of the project's own library, however it and its folders are named", async () => {
      const project = new TestProject(
        {
          'library/include/cuda/choose.cuh': 'inline int choose() {\n  return 1 + cudaSetDevice(99);\n}',
          'library/entry.cu': `#include "include/cuda/choose.cuh"
            __attribute__((visibility("default"))) int entry() { return choose(); }`,
          'library/warpbench.json': { name: 'custom', kind: 'sharedLibrary' },
          'main.cpp': 'int entry();\nint main() { return !entry(); }',
          'warpbench.json': { sources: ['main.cpp'], references: ['library'] },
        },
        'plain',
      );
      expect((await (await traceable(project.folder, { device }))()).report.diagnostics).toMatchObject([
        { file: project.path('library/include/cuda/choose.cuh'), line: 2, severity: 'error' },
      ]);
    });

    test('tells apart callers whose stacks differ only far from the call', async () => {
      const project = new TestProject(
        {
          'include/thrust/deep.h': `[[gnu::noinline]] int deep(int levels) {
            volatile int result = levels ? deep(levels - 1) : cudaSetDevice(99);
            return result;
          }`,
          'main.cu': `#include "include/thrust/deep.h"
            int main() { for (volatile int round = 0; round < 5; round = round + 1) {
              deep(4);
              if (round % 2) deep(4);
              deep(round);
            } }`,
        },
        'plain',
      );
      const { diagnostics } = (await (await traceable(project.folder, { device }))()).report;
      expect(diagnostics.map(({ line, message }) => `${line}: ${/\d+ times/.exec(message)?.[0]}`)).toEqual([
        '3: 5 times',
        '5: 5 times',
        '4: 2 times',
      ]);
    });

    test('keeps an allocation as it is after a launch', async () => {
      const after = async (snapshot: SnapshotRequest) => {
        const { report } = await everything([], { snapshot });
        expect(report.transfers.count).toBe(3);
        const { data, problem } = report.snapshot;
        return problem ?? [data.length, Buffer.from(data).readInt32LE(0)];
      };
      expect(await after({ allocation: 1, launch: 1 })).toEqual([512, 100]);
      expect(await after({ allocation: 1, launch: 2 })).toEqual([512, 489]);
      expect(await after({ allocation: 1, launch: 4 })).toEqual([512, 192]);
      expect(await after({ allocation: 2, launch: 1 })).toMatch(/did not exist at launch 1/);
      expect(await after({ allocation: 1, launch: 9 })).toMatch(/ended before launch 9/);
    });

    test.for(['return', 'unfinished', 'exit', 'abort', 'crash', 'interrupt', 'kill', 'reset', 'fork'])(
      'keeps all that happened before the ending "%s"',
      async (ending) => {
        const { report, status } = await endings([ending]);
        expect(status).toBe(/abort|crash|interrupt|kill/.test(ending) ? null : ending === 'exit' ? 3 : 0);
        expect(report).toMatchObject({ launches: { count: 3 }, allocations: { count: 1 } });
        // On a GPU a static destructor is too late to call CUDA.
        const late = device === 'gpu' && status !== null ? [['warning', 'at exit']] : [];
        expect(report.diagnostics.map((found) => [found.severity, commentAt('endings', found)])).toEqual(late);
        if (status !== null) expect(commentAt('endings', placeOfCall(report, report.calls.count - 1))).toBe('at exit');
        if (ending === 'reset') expect(report.allocations.freeCall[0]).not.toBe(NO_ROW);
      },
    );

    test('of a program that was stopped in an endless kernel shows the call that never returned', async () => {
      const { calls, durationNs, kernels, diagnostics } = (await endings(['hang'])).report;
      expect(calls.endNs.at(-1)).toBe(durationNs);
      expect(kernels.find(({ name }) => name === 'step')?.launches).toBe(3);
      expect(diagnostics).toMatchObject([{ code: 'trace-unfinished', message: expect.stringMatching(/^1 kernel /) }]);
    });

    test("finds the line of a thread's last call", async () => {
      const [first] = (await endings(['thread'])).report.diagnostics;
      expect(commentAt('endings', first)).toBe('all that the thread does');
    });

    test("puts a kernel's fault on the call that waited for it, and names the launch", async () => {
      const [first] = (await endings(['fault'])).report.diagnostics;
      expect(commentAt('endings', first)).toBe('the wait');
      expect(first.message).toMatch(/^cudaDeviceSynchronize failed with cudaErrorIllegalAddress/);
      const line = Number(/on line (\d+) of main.cu/.exec(first.cause)?.[1]);
      expect(commentAt('endings', { file: 'main.cu', line })).toBe('the fault');
    });

    test('that is full says so, and still has each failure', async () => {
      const { calls, diagnostics } = (await endings(['flood'], { maxBytes: 400_000 })).report;
      expect(calls.count).toBeGreaterThan(8000);
      expect(calls.count).toBeLessThan(9000);
      expect(diagnostics.at(-1)?.code).toBe('trace-full');
      expect(commentAt('endings', diagnostics[0])).toBe('after the flood');
    });
  });
});
