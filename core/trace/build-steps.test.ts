import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUILD_DEVICES } from '../../testing/both-devices';
import { toolchain } from '../../testing/cpu-program';
import { fixturePath, run, TestProject } from '../../testing/project';
import { hasNvcc } from '../../testing/tools';
import { commentAt } from '../../testing/traces';
import { parseLog } from '../diagnostics/parse-log';
import { INJECTION_VARIABLE } from './build-steps';
import { parseLevels } from './source-lines';

const SOURCE = readFileSync(fixturePath('trace', 'unchecked', 'main.cu'), 'utf8');
const hasCupti =
  process.env.CI === 'true' ||
  [...(toolchain.toolkit?.includeDirs ?? []), `${toolchain.toolkit?.root}/extras/CUPTI/include`].some((folder) =>
    existsSync(`${folder}/cupti.h`),
  );

// Without a GPU every launch fails for want of a driver, which is reported in the same way.
describe.for(BUILD_DEVICES)('an ordinary run on the $device', ({ device, builds, runs }) => {
  const sheets =
    device === 'cpu'
      ? [{}]
      : [{}, { cuda: { relocatable: true, runtime: 'shared', extraFlags: ['--default-stream=per-thread'] } }];
  test.skipIf(!builds).for(sheets)('reports a failed launch once, unless the program asks: %j', async (sheet) => {
    const project = new TestProject({ 'main.cu': SOURCE, 'warpbench.json': sheet });
    const { output, diagnostics } = await project.build({ device });
    expect(diagnostics).toEqual([]);
    const [silent, asking] = [await run(output, []), await run(output, ['ask'])];
    const found = parseLog(silent.stderr);
    expect(found).toMatchObject([{ file: project.path('main.cu'), code: 'unchecked-launch' }]);
    expect(commentAt('unchecked', found[0])).toBe('fails');
    expect(found[0].message).toMatch(
      runs ? /^`wide.*` cannot launch: its block has 2000 threads/ : /^`wide<4>` cannot launch/,
    );
    expect(silent.status).toBe(0);
    expect(asking).toMatchObject({ stderr: '', stdout: expect.stringMatching(/^(cudaError\w+\n){3}$/) });
  });
});

test.skipIf(!hasNvcc).for(['sharedLibrary', 'staticLibrary'])(
  'a relocatable %s reports its own launches',
  async (kind) => {
    const project = new TestProject(
      {
        'library/launch.cu': SOURCE.replace('int main(', 'void launch('),
        'library/warpbench.json': { kind, cuda: { relocatable: true } },
        'main.cpp': 'void launch(int, char **);\nint main() { launch(1, nullptr); }',
        'warpbench.json': { sources: ['main.cpp'], references: ['library'] },
      },
      'plain',
    );
    const { output } = await project.build({ device: 'gpu' });
    const found = parseLog((await run(output, [])).stderr);
    expect(found).toMatchObject([{ file: project.path('library/launch.cu'), code: 'unchecked-launch' }]);
  },
);

test.skipIf(!hasNvcc)('a launch is reported though the program then crashes, as it would have', async () => {
  const project = new TestProject({
    'main.cu': `__global__ void wide() {}
      int main(int count, char **) {
        wide<<<1, 2000>>>();
        if (count > 1) abort();
        return *(volatile int *)0;
      }`,
  });
  const { output } = await project.build({ device: 'gpu' });
  for (const [args, signal] of [
    [[], 'SIGSEGV'],
    [['abort'], 'SIGABRT'],
  ] as const) {
    const crashed = spawnSync(output, args, { encoding: 'utf8' });
    expect(crashed.signal).toBe(signal);
    expect(parseLog(crashed.stderr)).toMatchObject([{ line: 3, code: 'unchecked-launch' }]);
  }
});

test.skipIf(!hasNvcc)('the guard can be left out', async () => {
  const project = new TestProject({ 'main.cu': SOURCE, 'warpbench.json': { cuda: { reportFailedLaunches: false } } });
  const { output } = await project.build({ device: 'gpu' });
  expect(await run(output, [])).toMatchObject({ status: 0, stderr: '' });
});

test.skipIf(!hasNvcc)('the guard adds no export to a library', async () => {
  const project = new TestProject({
    'launch.cu': SOURCE.replace('int main(', 'extern "C" __attribute__((visibility("default"))) void launch('),
    'warpbench.json': { kind: 'sharedLibrary' },
  });
  const { output } = await project.build({ device: 'gpu' });
  const { stdout } = await run('nm', ['-D', '--defined-only', output]);
  // gold adds the bounds of the data to every library.
  expect(stdout.replace(/.* (__bss_start|_edata|_end)\n/g, '')).toMatch(/^\w+ T launch\n$/);
});

test.skipIf(!hasNvcc)("a program keeps its own wrapper of one of the guard's functions", async () => {
  const project = new TestProject({
    'main.cu': `${SOURCE}
      extern "C" cudaError_t __real_cudaGetLastError();
      extern "C" cudaError_t __wrap_cudaGetLastError() { return puts("own"), __real_cudaGetLastError(); }`,
    'warpbench.json': { link: { extraFlags: ['-Wl,--wrap=cudaGetLastError'] } },
  });
  const { output, diagnostics } = await project.build({ device: 'gpu' });
  expect(diagnostics).toEqual([]);
  expect((await run(output, ['ask'])).stdout).toMatch(/^own\n(cudaError\w+\n){3}$/);
});

test.skipIf(!hasNvcc)("an inline function's call is in the user's file, and not in nvcc's own", async () => {
  const project = new TestProject({ 'main.cu': readFileSync(fixturePath('trace', 'endings', 'main.cu')) });
  const { output } = await project.build({ device: 'gpu' });
  const offset = /(\w+):.*<cudaFree>/.exec((await run('objdump', ['-d', output])).stdout)?.[1];
  const [levels] = parseLevels((await run('addr2line', ['-aCfie', output, offset])).stdout).values();
  expect(levels).toMatchObject([{ file: project.path('main.cu') }]);
});

test.skipIf(!hasCupti)('tracing a GPU builds the tracer and compiles no source again', async () => {
  const project = new TestProject({ 'main.cu': SOURCE });
  expect((await project.build({ device: 'gpu' })).run?.environment).toEqual({});
  const { run: command, rebuilt, diagnostics } = await project.build({ device: 'gpu', watcher: 'trace' });
  expect([diagnostics, rebuilt.includes('main.cu')]).toEqual([[], false]);
  const library = command.environment[INJECTION_VARIABLE];
  expect((await run('nm', ['-D', '--defined-only', library])).stdout).toContain(' T InitializeInjection');
  expect((await run('ldd', ['-r', library])).stdout).not.toMatch(/not found|undefined/);
});

test.skipIf(!hasNvcc)('a toolkit without CUPTI says what to install', async () => {
  const project = new TestProject({ 'main.cpp': 'int main() {}' });
  const toolkit = { ...toolchain.toolkit, root: project.root, includeDirs: [] };
  const { ok, diagnostics } = await project.build({
    device: 'gpu',
    watcher: 'trace',
    toolchain: { ...toolchain, toolkit },
  });
  expect(ok).toBe(false);
  expect(diagnostics).toMatchObject([{ code: 'no-cupti', fix: expect.stringContaining('cuda-cupti-dev') }]);
});
