import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { CudaThread, StepKind, Stop } from '../../protocol/debug';
import { withClang } from '../../testing/cpu-program';
import { Debugged, MarkedSource, numbered } from '../../testing/debugged';
import { fixturePath, TestProject } from '../../testing/project';
import { DEVICES, hasProgram } from '../../testing/tools';
import { openSite } from '../run/site';
import { debuggerCommand } from './launch';

const { file: FILE, at, markOf } = new MarkedSource('sum.cu');

const cudaThread = (block: number, thread: number): CudaThread => ({ block: [block, 0, 0], thread: [thread, 0, 0] });
const floats = (width: number) =>
  ({
    width,
    height: 2,
    depth: 1,
    channels: 1,
    type: 'f32',
    offsetBytes: 0,
    pitchBytes: 0,
    isBigEndian: false,
  }) as const;

describe.for(DEVICES)('on the $device', ({ device, usable }) => {
  async function open(args: string[] = [], target = FILE) {
    const program = await Debugged.open(target, device, args);
    onTestFinished(() => program.close());
    return program;
  }
  const stepping = (program: Debugged) => (kind: StepKind) => program.stopAfter((session) => session.step(kind));

  describe.skipIf(!usable || (device === 'cpu' && !hasProgram('gdb') && !hasProgram('cuda-gdb')))(
    'the debugger',
    () => {
      test("stops in a kernel where a condition holds, and shows the user's own names", async () => {
        const program = await open();
        const stop = await program.start(at('store', { condition: 'threadIdx.x == 3 && i > 70' }));
        expect(stop).toMatchObject({ reason: 'breakpoint', frames: [{ ...at('store'), name: 'sum' }] });
        const { block, thread } = stop.focus ?? cudaThread(0, 0);
        expect([block[0] >= 2, thread]).toEqual([true, [3, 0, 0]]);
        const locals = Object.fromEntries((await program.session.locals(0)).map((own) => [own.name, own]));
        expect(Object.keys(locals)).toEqual(
          expect.arrayContaining(['threadIdx', 'gridDim', 'cache', 'input', 'scale']),
        );
        expect(JSON.stringify(locals)).not.toMatch(/warpbench|closure/);
        expect(locals.i?.value).toBe(String(block[0] * 64 + 3));
        expect(locals.blockDim?.value).toBe('{x = 64, y = 1, z = 1}');
        const members = (await program.session.children(locals.scale?.handle ?? '', 0)).variables;
        expect(members.map(({ name }) => name)).toEqual(['factor', 'offsets']);
        const elements = (await program.session.children(members[1]?.handle ?? '', 0)).variables;
        expect(elements.map(({ name, value }) => name + value)).toEqual(['[0]7', '[1]8']);
        expect(await program.session.evaluate(0, 'missing')).toMatchObject({
          failed: true,
          value: expect.stringMatching(/No symbol/),
        });
      });

      test('steps one thread through calls, a barrier and a shuffle, while a breakpoint awaits the others', async () => {
        const program = await open();
        const step = stepping(program);
        await program.start(at('call', { only: cudaThread(2, 35) }));
        await program.session.setBreakpoints(numbered([at('store', { id: 9 })]));
        const inside = await step('into');
        expect(inside.frames).toMatchObject([{ ...at('callee'), name: 'scaled' }, { name: 'sum' }]);
        const stops = [await step('out')];
        while (stops.length < 9 && markOf(stops.at(-1) as Stop) !== 'result') stops.push(await step('into'));
        expect([...new Set(stops.map(markOf))]).toEqual(['call', 'store', 'barrier', 'load', 'shuffle', 'result']);
        expect(stops.map(({ focus }) => focus)).toEqual(stops.map(() => cudaThread(2, 35)));
        expect(await program.valueOf('other')).toBe(String(2 * (128 + 28) + 2 * (128 + 34)));

        const shared = await program.session.picture(0, 'cache', floats(32));
        expect(new Float32Array(shared.data.slice().buffer)[63]).toBe(2 * (128 + 63));
        const global = await program.session.picture(0, 'input', floats(128));
        expect(new Float32Array(global.data.slice().buffer)[255]).toBe(255);

        await program.session.setBreakpoints(numbered([at('print', { id: 10 })]));
        let last = await step('over');
        while (last.focus?.thread[0] === 35) last = await step('over');
        expect(last.message).toMatch(/has ended/);
        if (device === 'cpu') expect(markOf(last)).toBe('copy');
      });

      test('runs to the cursor in the same thread, and moves to another', async () => {
        const program = await open();
        await program.start(at('call', { only: cudaThread(1, 2) }));
        const stop = await program.stopAfter((session) => session.continue(at('shuffle')));
        expect([markOf(stop), stop.focus]).toEqual(['shuffle', cudaThread(1, 2)]);
        expect((await program.stopAfter((session) => session.focus(cudaThread(1, 9)))).focus).toEqual(cudaThread(1, 9));
        expect(await program.valueOf('i')).toBe('73');
      });

      test('steps over a launch, reads device memory from the host, and passes on arguments and the status', async () => {
        const argument = `a "b" 'c' $HOME \\ 中文\nnext`;
        const program = await open([argument]);
        expect((await program.start(at('launch'))).focus).toBeUndefined();
        expect(markOf(await stepping(program)('over'))).toBe('copy');
        for (const pointer of ['input', 'host']) {
          const { data } = await program.session.picture(0, pointer, floats(128));
          expect(new Float32Array(data.slice().buffer)[200], pointer).toBe(200);
        }
        expect(await program.valueOf('input[200] + host[1]')).toBe('201');
        const { handle = '' } = await program.session.evaluate(0, 'input + 9');
        expect((await program.session.children(handle, 0)).variables).toMatchObject([{ value: '9' }]);
        expect(await program.session.console(0, 'print scale.factor * 4')).toMatch(/= 8\n/);
        expect(await program.valueOf('sizeof("中 \\"\\n")')).toBe('7');
        expect(await program.session.evaluate(0, '1\n-gdb-exit')).toMatchObject({ failed: true });
        expect(markOf(await program.stopAfter((session) => session.console(0, 'next')))).toBe('print');
        expect(await program.after((session) => session.continue())).toEqual({ phase: 'ended' });
        expect([await program.status, program.output]).toEqual([3, `total 128 [${argument}]\n`]);
      });

      test('sets values in device memory from the host, and in a kernel', async () => {
        const program = await open();
        await program.start(at('launch'), at('store', { only: cudaThread(0, 5) }));
        await program.stopAfter((session) => session.assign(0, 'input[5]', 'input[20] + host[1]'));
        await program.stopAfter((session) => session.continue());
        expect(await program.valueOf('own')).toBe('42');
        await program.stopAfter((session) => session.assign(0, 'own', '-1'));
        expect([await program.valueOf('own'), await program.valueOf('other')]).toEqual(['-1', '<not set yet>']);
      });

      test('reads host memory before the program has used its device', async () => {
        const program = await open();
        await program.start(at('allocate'));
        const { data } = await program.session.picture(0, 'host', floats(128));
        expect(new Float32Array(data.slice().buffer)[200]).toBe(200);
      });

      test.for([
        ['wild', 'wild', /Thread \(5, 0, 0\).* used|Illegal Address/],
        ['assert', 'assertion', /assert/i],
        ['crash', 'crash', /SIGSEGV/],
      ] as const)("stops on the user's line after the fault %s", async ([mode, mark, message]) => {
        const stop = await (await open([mode])).start();
        expect(stop).toMatchObject({ reason: 'fault', message: expect.stringMatching(message), frames: [at(mark)] });
        expect(stop.focus).toEqual(mode === 'crash' ? undefined : cudaThread(0, 5));
      });

      test('pauses, takes a breakpoint while running, and leaves no process', async () => {
        const program = await open(['spin']);
        await program.start(at('crash'));
        await program.session.setBreakpoints([]);
        await program.session.continue();
        expect(await program.stopAfter((session) => session.pause())).toMatchObject({ reason: 'pause' });
        await program.session.continue();
        const stop = await program.stopAfter((session) => session.setBreakpoints(numbered([at('spin', { id: 5 })])));
        expect([stop.reason, markOf(stop)]).toEqual(['breakpoint', 'spin']);
        const [, pid] = /process (\d+)/.exec(await program.session.console(0, 'info inferiors')) ?? [];
        expect(existsSync(`/proc/${pid}`)).toBe(true);
        await program.close();
        expect(existsSync(`/proc/${pid}`)).toBe(false);
      });

      test("finds a header in an awkward folder, runs none of the project's scripts, and names a bad condition", async () => {
        const project = new TestProject({
          'main.cu':
            '#include "两倍.cuh"\n__global__ void run() {\n  twice(21);\n}\nint main() {\n  run<<<1, 1>>>();\n  cudaDeviceSynchronize();\n}\n',
          '头 文件/两倍.cuh': '__device__ int twice(int n) {\n  return 2 * n;\n}\n',
          'warpbench.json': { version: 1, includeDirs: ['头 文件'] },
          '.gdbinit': 'shell touch loaded\n',
        });
        const program = await open([], project.folder);
        const place = { file: project.path('头 文件/两倍.cuh'), line: 2 };
        const stop = await program.start(place, { file: project.path('main.cu'), line: 7, condition: 'typo > 1' });
        expect(stop.frames).toMatchObject([place, { file: project.path('main.cu'), line: 3, name: 'run' }]);
        expect(existsSync(project.path('loaded'))).toBe(false);
        expect(program.problems).toEqual({ 1: expect.stringContaining('typo') });
      });

      test.runIf(device === 'cpu')('steps into a launch, and over one whose breakpoint is for no thread', async () => {
        const program = await open();
        await program.start(at('launch'));
        const stop = await stepping(program)('into');
        expect([markOf(stop), stop.focus]).toEqual(['first', cudaThread(0, 0)]);
        const other = await open();
        await other.start(at('launch'), at('load', { condition: 'i == 300' }));
        expect(markOf(await stepping(other)('over'))).toBe('copy');
      });
    },
  );
});

test.skipIf(!hasProgram('gdb') || !hasProgram('clang++'))("shows the same names in clang's code", async () => {
  const program = await Debugged.open(FILE, 'cpu', [], withClang());
  onTestFinished(() => program.close());
  await program.start(at('barrier', { condition: 'i == 70' }));
  const stop = await program.stopAfter((session) => session.step('into'));
  expect(stop).toMatchObject({ frames: [{ ...at('load'), name: 'sum' }], focus: cudaThread(1, 6) });
  const locals = await program.session.locals(0);
  expect(
    locals
      .slice(4)
      .map(({ name }) => name)
      .join(),
  ).toBe('cache,i,input,other,own,scale,totals');
  expect(await program.valueOf('cache[63]')).toBe('254');
});

test.for(['cpu', 'gpu'] as const)('says what to install when the %s has no debugger', async (kind) => {
  const run = { program: FILE, args: [], workingDirectory: fixturePath(), environment: {} };
  const site = await openSite({ run, device: { kind, name: kind } });
  onTestFinished(() => site.close());
  const findTool = async (name: string) => (name.endsWith('gdb') ? undefined : name);
  await expect(debuggerCommand(run, { ...site, findTool })).rejects.toThrow(
    kind === 'cpu' ? /needs gdb/ : /needs cuda-gdb/,
  );
});
