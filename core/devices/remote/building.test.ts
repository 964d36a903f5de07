import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { describe, expect, it } from 'vitest';
import type { BuildResult } from '../../../protocol/build';
import { SHOW, withFarMachine } from '../../../testing/far-commands';
import { writeNvidiaSmi } from '../../../testing/machine';
import { TestProject } from '../../../testing/project';
import { type FarMachine, hasSshd, SMALL_DISK_BYTES, until } from '../../../testing/ssh';
import { hasNvcc } from '../../../testing/tools';

describe.skipIf(!hasSshd)('building over a real sshd that sees none of our files', () => {
  let far: FarMachine;
  const { cli, run, build, untilNothingRuns } = withFarMachine((started) => (far = started));

  it('sends and compiles only what changed, and lets no deleted header linger', async () => {
    const project = new TestProject({
      'warpbench.json': { version: 1, includeDirs: ['first', '../second'] },
      'main.c': '#include <value.h>\nint other(void);\nint main(void) { return VALUE + other(); }',
      'other.c': 'int other(void) { return 10; }',
      'first/value.h': '#define VALUE 1',
      '../second/value.h': '#define VALUE 2',
    });
    expect((await run(project)).status).toBe(11);
    const inodeOf = (name: string) => fs.statSync(far.copyOf(project.path(name))).ino;
    const before = inodeOf('other.c');
    expect((await build(project)).rebuilt).toEqual([]);
    project.write({ 'first/value.h': '#define VALUE 3' });
    expect((await build(project)).why).toMatchObject({ 'main.c': { reason: 'value.h changed' } });
    expect([(await run(project)).status, inodeOf('other.c')]).toEqual([13, before]);

    const theirs = far.copyOf(project.path('first/value.h')).replace(/value\.h$/, 'notes.txt');
    fs.writeFileSync(theirs, 'not sent by Warpbench');
    fs.rmSync(project.path('first/value.h'));
    expect([(await run(project)).status, fs.existsSync(theirs)]).toEqual([12, true]);

    fs.writeFileSync(far.copyOf(project.path('other.c')), 'changed on the far side');
    fs.rmSync((await build(project)).output?.replace('box:/mnt', far.root) ?? '');
    expect((await run(project)).status).toBe(12);
  });

  it.skipIf(!hasNvcc)("gives nvcc's errors and kernel facts with local paths", async () => {
    const project = new TestProject({ 'main.cu': SHOW, 'tint.h': '#define RED 1\nint broken = missing;' });
    const errors = (await build(project, 'box')).diagnostics.filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ file: project.path('tint.h'), line: 2 }]);
    project.write({ 'tint.h': '#define RED 1' });
    const { kernels, device } = await build(project, 'box');
    expect(device).toMatchObject({ kind: 'gpu', host: 'box' });
    expect(kernels).toMatchObject([{ name: 'paint', file: project.path('main.cu'), line: 3 }]);
    expect((await build(project, 'box')).rebuilt).toEqual([]);
  });

  it.skipIf(!hasNvcc || availableParallelism() < 2)(
    "runs nvcc's phases side by side, to the same program",
    async () => {
      const project = new TestProject(
        { 'main.cu': '#include "a #$.h"\n__global__ void k(int *p) { *p = V; }\nint main() { return V; }' },
        'plain',
      );
      const built = async (value: number, ...args: string[]) => {
        project.write({ 'a #$.h': `#define V ${value}` });
        const { stdout } = await cli(project, ['build', '.', '--device', 'box', '--json', ...args]);
        const { output, why, kernels } = JSON.parse(stdout) as BuildResult;
        const program = output?.replace('box:/mnt', far.root) ?? '';
        const code = execFileSync('objdump', ['-s', '-j', '.text', '-j', '.nvFatBinSegment', program], {
          maxBuffer: 1e8,
        });
        return {
          why: why['main.cu'],
          kernels,
          status: spawnSync(program).status,
          code: String(code).replace(program, ''),
        };
      };
      await built(1);
      const phased = await built(2);
      expect([phased.why, phased.status]).toEqual([{ reason: expect.stringContaining('a #$.h') }, 2]);
      const plain = await built(2, '--set', 'cuda.cachePhases=false');
      expect([phased.kernels, phased.code === plain.code]).toEqual([plain.kernels, true]);
    },
  );

  it('builds referenced libraries there, and runs the commands after a build beside its output', async () => {
    const project = new TestProject({
      'warpbench.json': {
        version: 1,
        references: ['../dynamic', '../static'],
        build: { after: ['test -x $(TargetPath)'] },
      },
      'main.c': '#include "six.h"\nint seven(void);\nint main(void) { return six() * seven(); }',
      '../dynamic/warpbench.json': { version: 1, kind: 'sharedLibrary' },
      '../dynamic/six.h': 'int six(void);',
      '../dynamic/six.c': 'int six(void) { return 6; }',
      '../static/warpbench.json': { version: 1, kind: 'staticLibrary' },
      '../static/seven.c': 'int seven(void) { return 7; }',
    });
    expect((await run(project)).status).toBe(42);
    const { stderr } = await cli(project, ['build', '../dynamic', '--device', 'box:cpu']);
    expect(stderr).toContain('Exports: six');
    project.write({ '../static/seven.c': 'int seven(void) { return 8; }' });
    expect((await run(project)).status).toBe(48);
  });

  it.skipIf(!hasNvcc)("names the host's full disk, leaves no half file, and then goes on", async () => {
    const project = new TestProject({
      'main.cu': 'int main() { return 3; }',
      'in.bin': Buffer.alloc(SMALL_DISK_BYTES, 1),
    });
    const env = { WARPBENCH_CONFIG: project.path('../settings') };
    writeNvidiaSmi(far.path('named'), {
      name: 'A GPU that is only a name',
      capability: '9.0',
      driver: '580.1',
      cuda: '13.0',
    });
    far.configure({ box: { folder: '/mnt/small', setup: 'PATH=/mnt/named:$PATH' } }, env.WARPBENCH_CONFIG);
    const attempt = (...args: string[]) => cli(project, ['run', '.', '--device', 'box:gpu', '--', ...args], { env });
    const advice = expect.stringContaining('warpbench remote clean box');
    const freeBytes = () => fs.statfsSync(far.smallDisk).bavail * fs.statfsSync(far.smallDisk).bsize;
    expect((await attempt()).status).toBe(3);
    project.write({ 'main.cu': 'int main() { return 4; }' });
    fs.writeFileSync(`${far.smallDisk}/filler`, Buffer.alloc(freeBytes() - 300_000));
    expect(await attempt()).toMatchObject({ status: 1, stderr: advice });
    fs.rmSync(`${far.smallDisk}/filler`);
    expect(await attempt('in.bin')).toMatchObject({ status: 255, stderr: advice });
    expect(freeBytes()).toBeGreaterThan(1_000_000);
    expect((await attempt()).status).toBe(4);
  });

  it.for(['cancelled', 'cut off'])('ends the compilers of a build that is %s', async (cause) => {
    const project = new TestProject({ 'main.c': '#include "/mnt/endless"' });
    if (!fs.existsSync(far.path('endless'))) execFileSync('mkfifo', [far.path('endless')]);
    const running = far.startCli(project.folder, ['build', '.', '--device', 'box:cpu']);
    await until(
      () => far.processes().some((line) => line.includes('/cc1 ')),
      () => 'No compiler started.',
    );
    if (cause === 'cancelled') running.child.kill('SIGINT');
    else far.dropConnections();
    const [status, text] = cause === 'cancelled' ? [130, 'Cancelled.'] : [1, 'The connection to box was lost'];
    expect(await running.ended).toMatchObject({ status, output: expect.stringContaining(text) });
    await untilNothingRuns();
    project.write({ 'main.c': 'int main() { return 5; }' });
    expect((await run(project)).status).toBe(5);
  });
});
