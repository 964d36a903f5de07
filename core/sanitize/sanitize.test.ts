/** The logs are from compute-sanitizer 2025.3.1 on an H200. */
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Diagnostic } from '../../protocol/diagnostic';
import { summarizeFindings } from '../../protocol/sanitize';
import { mutationsOf } from '../../testing/mutations';
import { fixturePath, TestProject } from '../../testing/project';
import { hasGpu } from '../../testing/tools';
import { openSite, type Site } from '../run/site';
import { gpuFindings } from './findings';
import { restorePaths } from './restore-paths';
import { sanitizer } from './sanitizer';

const read = (name: string) => readFileSync(fixturePath('sanitize', name), 'utf8');
const SOURCE = read('faults.cu');
const lineOf = (ending: string) => SOURCE.split('\n').findIndex((line) => line.endsWith(ending)) + 1;
const findingsIn = (log: string, wasStopped = false) =>
  gpuFindings(log, { target: '/project', localPath: (file) => file, wasStopped });

type Case = [tool: string, fault: string, lineEnding: string, code: string, message: string | RegExp];

const WRITE: Case = [
  'memcheck',
  'write',
  '// fill',
  'out-of-bounds',
  'thread (36, 0, 0) of block (1, 0, 0) in `fill` wrote 4 bytes at offset 400 of an allocation, which has 400 bytes (reported 28 times)',
];
const LIVE: Case[] = [
  WRITE,
  ['racecheck', 'warp', '// warp read', 'missing-barrier', /read .* another wrote on line 44, with no __syncwarp/],
  ['initcheck', 'unset', '// copy', 'uninitialized-read', /thread \(0, 0, 0\) .* in `copy` read 4 bytes.*8 times/],
  ['synccheck', 'mask', '// mask', 'warp-mask', /in `mask` .* its own mask leaves out/],
];
const CASES: Case[] = [
  ...LIVE,
  ['memcheck', 'before', '// load', 'out-of-bounds', /in `shift` read 4 bytes at offset -4 of an allocation/],
  ['memcheck', 'atomic', '// tally', 'out-of-bounds', /in `tally` updated 4 bytes at offset 400 /],
  ['memcheck', 'neighbour', '// fill', 'out-of-bounds', /offset 512 of an allocation, which has 512 bytes$/],
  ['memcheck', 'freed', '// fill', 'out-of-bounds', /in memory that was freed or never allocated/],
  ['memcheck', 'shared', '// spill', 'out-of-bounds', /thread \(32, 0, 0\) .* outside the block's shared memory/],
  ['memcheck', 'local', '// local', 'out-of-bounds', /read 4 bytes outside a local array/],
  ['memcheck', 'null', '// fill', 'illegal-address', /used a null pointer/],
  ['memcheck', 'host', '// fill', 'illegal-address', /0x7e0012340000, which is in no allocation/],
  ['memcheck', 'misaligned', '// fill', 'illegal-address', /misaligned/],
  [
    'memcheck',
    'assert',
    'insist<<<1, 4>>>(2);',
    'kernel-assert',
    /failed for thread \(2, 0, 0\) of block \(0, 0, 0\) \(/,
  ],
  ['memcheck', 'trap', '// trap', 'kernel-trap', /in `trap` trapped/],
  ['memcheck', 'free', '// free twice', 'invalid-free', /freed it twice/],
  [
    'memcheck',
    'launch',
    '// launch',
    'failed-call',
    'this launch failed with cudaErrorInvalidValue (invalid argument)',
  ],
  ['memcheck', 'call', '// call', 'failed-call', 'cudaMemcpy failed with cudaErrorInvalidValue (invalid argument)'],
  ['memcheck', 'leak', 'allocate(20);', 'memory-leak', /40 bytes made here was never freed \(reported 2 times/],
  ['racecheck', 'flag', '// flag', 'missing-barrier', /wrote .* another wrote on line 50/],
  ['initcheck', 'unset-copy', '// unset copy', 'uninitialized-read', /this call copied 400 bytes/],
];

function expectOnly(diagnostics: Diagnostic[], file: string, [, , ending, code, message]: Case): void {
  const text = typeof message === 'string' ? message : expect.stringMatching(message);
  expect(diagnostics).toMatchObject([{ file, line: lineOf(ending), code, message: text }]);
}

describe("compute-sanitizer's log", () => {
  test.for(CASES)('%s: %s gives one finding on its line', (planted) => {
    expectOnly(findingsIn(read(`${planted[0]}-${planted[1]}.log`)).diagnostics, '/project/faults.cu', planted);
  });

  test('names both lines of each race', () => {
    const race = (line: number) => ({
      line: line + 1,
      severity: 'error',
      message: `a thread in \`reverse\` read a part of shared memory that another wrote on line ${line}, with no __syncthreads() between them`,
    });
    const lines = [lineOf('// race write'), lineOf('// second race write')];
    expect(findingsIn(read('racecheck-race.log')).diagnostics).toMatchObject(lines.map(race));
  });

  test("puts a fault in a library's kernel on the line that called the library", () => {
    expect(findingsIn(read('memcheck-thrust.log')).diagnostics).toMatchObject([{ file: '/project/th.cu', line: 5 }]);
  });

  test.for([
    ['debug', "/my 项目, $HOME's `x` [1]/faults.cu", '// tally'],
    ['escaped', '/home/项目/é b/数据/核.cu', '// fill'],
  ])('restores a path that device code has as escapes: %s', ([name, file = '', ending = '']) => {
    const log = restorePaths(read(`memcheck-${name}.log`), (place) => `${file}/`.startsWith(`${place}/`));
    expect(findingsIn(log).diagnostics).toMatchObject([{ file, line: lineOf(ending) }]);
  });

  test('falls back on the launch if that path is not found', () => {
    expect(findingsIn(restorePaths(read('memcheck-escaped.log'), () => false)).diagnostics).toMatchObject([
      { file: '/home/项目/é b/数据/核.cu', line: lineOf('(nullptr);') },
    ]);
  });

  test('says how many errors the tool left out', () => {
    expect(findingsIn(read('initcheck-limit.log')).diagnostics).toMatchObject([
      { message: expect.stringContaining('reported at least 3 times') },
      { code: 'too-many-findings', message: expect.stringContaining('5 more errors') },
    ]);
  });

  test.for(['clean', 'status', 'crash'])('has no finding for %s', (name) => {
    expect(findingsIn(read(`memcheck-${name}.log`))).toEqual({ diagnostics: [], isChecked: true, isBroken: false });
  });

  test('keeps what was found before the user stopped the program', () => {
    expect(findingsIn(read('initcheck-stopped.log'), true)).toMatchObject({
      diagnostics: [{ code: 'uninitialized-read' }],
      isChecked: false,
    });
  });

  const refusal = '========= Error: Device not supported. Please refer to the "Supported Devices" section\n';
  test.for([
    [refusal + read('memcheck-clean.log'), /does not support this GPU/],
    [read('memcheck-none.log'), /before it had used the GPU/],
    ['========= COMPUTE-SANITIZER\n', /did not finish/],
    ['', /did not finish/],
  ] as const)('is never clean when nothing was checked: %#', ([log, message]) => {
    expect(findingsIn(log)).toMatchObject({
      diagnostics: [{ severity: 'error', code: 'not-checked', message: expect.stringMatching(message) }],
      isChecked: false,
    });
  });

  test('has a divergent barrier as the manual words it', () => {
    const log = read('synccheck-mask.log').replaceAll('Invalid arguments', 'Divergent thread(s) in block');
    expect(findingsIn(log).diagnostics).toMatchObject([{ line: lineOf('// mask'), code: 'barrier-deadlock' }]);
  });

  test('reads the same with the place before the function, as older toolkits have it', () => {
    const older = read('memcheck-write.log')
      .replace(/at (.*)\+(0x\w+) in (.*)/g, 'at $2 in $3:$1')
      .replaceAll('Access to', 'Address');
    expectOnly(findingsIn(older).diagnostics, '/project/faults.cu', WRITE);
  });

  test("passes on an unknown kind of finding in the tool's words", () => {
    const log = read('memcheck-trap.log').replace('Trace/breakpoint trap', 'Stack overflow');
    expect(findingsIn(log).diagnostics[0]).toMatchObject({
      line: lineOf('// trap'),
      code: 'compute-sanitizer',
      message: expect.stringMatching(/^Stack overflow by thread/),
    });
  });

  test('when damaged, gives well-formed findings and still is not clean', () => {
    const logs = CASES.map(([tool, fault]) => read(`${tool}-${fault}.log`));
    const others = readdirSync(fixturePath('sanitize')).filter((name) => name.endsWith('.log'));
    const check = (log: string) => {
      const { diagnostics } = findingsIn(log);
      if (/^========= (ERROR|RACECHECK) SUMMARY: [1-9]\d* (error|hazard)/m.test(log))
        expect(diagnostics).not.toEqual([]);
      for (const { line, message } of diagnostics) {
        expect(line === null || (Number.isInteger(line) && line > 0)).toBe(true);
        expect(message).not.toMatch(/undefined|NaN/);
      }
    };
    fc.assert(fc.property(mutationsOf([...logs, ...others.map(read)]), check), { seed: 8, numRuns: 2000 });
  });
});

test('a missing compute-sanitizer is an error', async () => {
  const run = { program: 'a', args: [], workingDirectory: new TestProject().folder, environment: {} };
  const site = await openSite({ run, device: { kind: 'gpu', name: 'GPU' } });
  const bare: Site = { ...site, findTool: () => Promise.resolve(undefined) };
  await expect(sanitizer('.', 'all').command(run, bare)).rejects.toThrow(/not installed, so nothing was checked/);
  await site.close();
});

test('a clean result says which checks it lacks', () => {
  expect(summarizeFindings({ diagnostics: [], checked: ['memcheck', 'racecheck', 'synccheck'], stopped: false })).toBe(
    'Found no problems. Uninitialised reads were not checked.',
  );
  expect(summarizeFindings({ diagnostics: [], checked: [], stopped: true })).toMatch(/stopped before/);
});

test('the CPU device reports each failed call once, and not those that follow from a fault', async () => {
  const project = new TestProject({
    'main.cu': `__global__ void set(int *to) { *to = 1; }
      int main() {
        int *data;
        cudaMalloc(&data, 4);
        for (int round = 0; round < 2; round++) cudaMemset(data, 0, 400);
        for (int round = 0; round < 2; round++) set<<<1, 2000>>>(data);
        set<<<1, 1>>>(nullptr);
        return cudaDeviceSynchronize();
      }`,
  });
  const { stdout, stderr, status } = await project.cli(['sanitize', '.', '--device=cpu', '--json']);
  const { diagnostics } = JSON.parse(stdout) as { diagnostics: Diagnostic[] };
  expect(diagnostics.map(({ line, code }) => `${line} ${code}`).toSorted()).toEqual([
    '1 illegal-address',
    '5 failed-call',
    '6 unchecked-launch',
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('cudaMemset failed 2 times')]);
});

describe.skipIf(!hasGpu)('on a GPU', () => {
  async function sanitize(tool: string, fault: string) {
    const project = new TestProject({ '核.cu': SOURCE });
    const { stdout, status } = await project.cli(['sanitize', '.', '--device=gpu', '--json', `--tool=${tool}`, fault]);
    return { ...(JSON.parse(stdout) as { diagnostics: Diagnostic[] }), status, file: project.path('核.cu') };
  }

  test.for(LIVE)('%s finds %s', async (planted) => {
    const { diagnostics, file } = await sanitize(planted[0], planted[1]);
    expectOnly(diagnostics, file, planted);
  });

  test('a million errors end the run, as one finding', async () => {
    expect(await sanitize('initcheck', 'million')).toMatchObject({
      status: 1,
      diagnostics: [{ line: lineOf('// copy') }, { code: 'too-many-findings' }],
    });
  });

  test('all runs each tool', async () => {
    expect(await sanitize('all', 'race')).toMatchObject({
      status: 1,
      checked: ['memcheck', 'racecheck', 'initcheck', 'synccheck'],
      diagnostics: [{ line: lineOf('// race read') }, { line: lineOf('// second race read') }],
    });
  });
});
