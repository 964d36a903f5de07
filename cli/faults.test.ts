import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { prepareBuild } from '../core/build/prepare';
import { workFolderLock } from '../core/build/work-folder';
import { installedPath } from '../core/paths';
import { processesMarked } from '../testing/processes';
import { run, TestProject } from '../testing/project';
import { hasMountNamespaces, mountSmallDisk } from '../testing/small-disk';
import { hasNvcc } from '../testing/tools';
import { visualStudioFixture } from '../testing/visual-studio';

const CLI = [process.execPath, installedPath('dist', 'cli.cjs')];
const WAIT = { timeout: 90_000 };

describe.skipIf(process.platform !== 'linux')('a command that is killed outright', () => {
  const SPINS = `#include <stdio.h>
__global__ void k(volatile int *out) { fclose(fopen(MARK, "w")); while (true) *out = 1; }
int main() { int *out; cudaMalloc(&out, 4); k<<<1, 1>>>(out); cudaDeviceSynchronize(); }`;

  test.for([
    ['a compiler', ['build', '--set=host.extraFlags=["-include", "pipe"]'], /cc1plus.*pipe/],
    ['the program', ['run'], undefined],
    ["the Lab's host", ['lab', '--launch=k'], undefined],
  ] as const)('takes %s with it, and the next one clears its temporary files', async ([, words, waitsFor]) => {
    const project = new TestProject({ 'k.cu': SPINS }, 'plain');
    const [mark, env] = [project.path('started'), { TMPDIR: project.path('tmp') }];
    const launch = { block: [1], arguments: { out: { shape: [1] } } };
    project.write({ 'warpbench.json': { defines: [`MARK="${mark}"`], launches: { k: launch } } });
    fs.mkdirSync(env.TMPDIR);
    // A compiler waits for ever to read it.
    await run('mkfifo', [project.path('pipe')]);
    const processes = () => processesMarked(project.folder);
    onTestFinished(() => processes().forEach(({ pid }) => process.kill(pid, 'SIGKILL')));
    const args = [...CLI.slice(1), ...words, project.folder, '--device=cpu'];
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env, MARK: mark }, stdio: 'ignore' });
    const isUnderWay = () =>
      waitsFor ? processes().some(({ command }) => waitsFor.test(command)) : fs.existsSync(mark);
    await expect.poll(isUnderWay, WAIT).toBe(true);
    child.kill('SIGKILL');
    await expect.poll(processes, { timeout: 20_000 }).toEqual([]);

    project.write({ '../next.cpp': 'int main() {}' });
    expect((await project.cli(['run', '../next.cpp', '--device=cpu'], { env })).status).toBe(0);
    expect(fs.readdirSync(env.TMPDIR)).toEqual([]);
  });

  test.skipIf(!hasNvcc)("in any of nvcc's phases leaves the next build right", async () => {
    const project = new TestProject({ 'main.cu': 'int main() {}' });
    const args = ['build', project.folder, '--device=gpu', '--json'];
    const { workDir } = await prepareBuild({ target: project.folder, device: 'gpu' });
    for (const [index, phase] of [/cc1plus -E/, /cicc /, /ptxas |fatbinary |cc1plus /, /collect2|\/ld\S* /].entries()) {
      const value = index + 1;
      project.write({ 'main.cu': `__global__ void k(int *p) { *p = ${value}; }\nint main() { return ${value}; }` });
      const env = { ...process.env, MARK: project.root };
      const child = spawn(process.execPath, [...CLI.slice(1), ...args], { env, stdio: 'ignore' });
      const ended = once(child, 'exit');
      const hasReached = () => processesMarked(project.root).some(({ command }) => phase.test(command));
      await expect.poll(() => child.exitCode !== null || hasReached(), { ...WAIT, interval: 2 }).toBe(true);
      child.kill('SIGKILL');
      await ended;
      // Or the next build would wait five seconds for it.
      fs.rmSync(`${workFolderLock(workDir)}.lock`, { recursive: true, force: true });
      const { output } = JSON.parse((await project.cli(args)).stdout);
      expect((await run(output, [])).status).toBe(value);
    }
  });
});

describe.skipIf(!hasMountNamespaces)('on a small disk', () => {
  async function mount(folder: string, megabytes: number) {
    const disk = await mountSmallDisk(folder, megabytes);
    onTestFinished(disk.unmount);
    const [program = '', ...enter] = disk.enter;
    const inside = (words: string[], env = {}) => run(program, [...enter, ...words], { env });
    return { ...disk, inside, cli: (args: string[], env = {}) => inside([...CLI, ...args, '--json'], env) };
  }

  test.skipIf(!hasNvcc)('a build says when the cache is full, and is right once there is room', async () => {
    const project = new TestProject();
    const env = { WARPBENCH_CACHE: project.path('../cache') };
    const disk = await mount(env.WARPBENCH_CACHE, 64);
    async function build(status: number) {
      project.write({ 'main.cu': `__global__ void k() {}\nint main() { return ${status}; }` });
      const result = JSON.parse((await disk.cli(['build', project.folder, '--device=gpu'], env)).stdout);
      if (result.ok) expect((await disk.inside([result.output])).status).toBe(status);
      return result;
    }
    expect(await build(1)).toMatchObject({ ok: true });
    for (const [index, freeBytes] of [0, 20_000, 1_500_000].entries()) {
      disk.fill(freeBytes);
      const { diagnostics } = await build(index + 2);
      expect.soft(JSON.stringify(diagnostics), `${freeBytes} bytes free`).toMatch(/disk is full|No space left/);
      disk.free();
    }
    expect(await build(4)).toMatchObject({ ok: true });
  });

  test('a trace that does not fit leaves no part of itself', async () => {
    const project = new TestProject({
      'main.cu': '__global__ void k() {}\nint main() { for (int i = 0; i < 500; i++) k<<<1, 1>>>(); }',
    });
    const disk = await mount(project.path('../out'), 1);
    disk.fill(8192);
    const output = `--output=${project.path('../out/trace.json')}`;
    expect((await disk.cli(['trace', project.folder, '--device=cpu', output])).stdout).toContain('disk-full');
    expect(fs.existsSync(disk.outside('trace.json'))).toBe(false);
  });

  test.for([
    ['import', 'old.vcproj'],
    ['export', 'cmake', 'custom.cpp'],
    ['new', 'julia', 'made'],
  ])('%s says that it is full or read-only, and can be repeated', async (words) => {
    const project = new TestProject();
    const disk = await mount(project.folder, 1);
    const files = { ...visualStudioFixture('old'), 'custom.cpp': 'int main() {}' };
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(disk.outside(name), text);
    const attempt = () => disk.inside([...CLI, ...words.slice(0, -1), project.path(words.at(-1) ?? '')]);
    await disk.setReadOnly(true);
    expect(await attempt()).toMatchObject({ status: 1, stderr: expect.stringContaining('The disk is read-only.') });
    await disk.setReadOnly(false);
    disk.fill(words[0] === 'export' ? 0 : 4096);
    expect(await attempt()).toMatchObject({ status: 1, stderr: expect.stringContaining('The disk is full.') });
    disk.free();
    expect(await attempt()).toMatchObject({ status: 0 });
  });
});
