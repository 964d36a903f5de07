import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { BuildResult } from '../../../protocol/build';
import type { TuneResult } from '../../../protocol/lab';
import { DEFAULT_LAUNCH } from '../../../protocol/launch';
import { Debugged } from '../../../testing/debugged';
import { writeNvidiaSmi } from '../../../testing/machine';
import { TestProject } from '../../../testing/project';
import { FarMachine, hasSshd, inTerminal, SMALL_DISK_BYTES, until } from '../../../testing/ssh';
import { hasNvcc, hasProgram } from '../../../testing/tools';
import { openRig } from '../../lab/rig';
import { findKernel, prepareForLab } from '../../lab/subject';
import { findProgram, searchPath } from '../../toolchain/environment';
import { connect } from './connection';
import { runOn, spawnOn } from './run-on';

const PAINT = `#include "tint.h"
__global__ void paint(uchar4 *pixels) { pixels[threadIdx.x] = make_uchar4(RED, threadIdx.x, 0, 255); }`;
const SHOW = `#include <warpbench.h>
${PAINT}
int main() {
  uchar4 *pixels;
  cudaMalloc(&pixels, 8 * sizeof *pixels);
  paint<<<1, 8>>>(pixels);
  warpbench::show(pixels, 8, 1);
  printf("%s\\n", __FILE__);
}`;
const WAITS =
  '#include <stdio.h>\n#include <unistd.h>\nint main() { puts("waiting"); fflush(stdout); fork(); pause(); }';

describe.skipIf(!hasSshd)('over a real sshd that sees none of our files', () => {
  let far: FarMachine;
  beforeAll(async () => void (far = await new FarMachine().start()));
  afterAll(() => far.stop());

  const cli = (project: TestProject, args: string[], { input = '', env = {} } = {}) =>
    project.cli(args, { input, env: { WARPBENCH_CONFIG: far.config, ...env } });
  const run = (project: TestProject, args: string[] = [], input = '') =>
    cli(project, ['run', '.', '--device', 'box:cpu', ...args], { input });
  const build = async (project: TestProject, device = 'box:cpu') =>
    JSON.parse((await cli(project, ['build', '.', '--device', device, '--json'])).stdout) as BuildResult;
  function useFarSettings(): void {
    vi.stubEnv('WARPBENCH_CONFIG', far.config);
    onTestFinished(() => void vi.unstubAllEnvs());
  }
  const untilNothingRuns = () =>
    until(
      () => far.processes().length === 0,
      () => far.processes().join('\n'),
    );

  it('runs a kernel and brings its frame back, from a machine that has nothing but ssh', async () => {
    const project = new TestProject({ 'main.cu': SHOW, 'tint.h': '#define RED 200' });
    fs.mkdirSync(project.path('../bin'));
    fs.symlinkSync(findProgram(['ssh'], searchPath(process.env)) ?? '', project.path('../bin/ssh'));
    const env = { PATH: project.path('../bin'), CUDA_PATH: '', WARPBENCH_CONFIG: project.path('../settings') };
    far.configure({}, env.WARPBENCH_CONFIG);
    project.write({ '../settings/toolchain.json': { nvcc: null } });
    const result = await cli(project, ['run', '.', '--device', 'box', '--frames', 'frames'], { env });
    expect(result).toMatchObject({ status: 0, stdout: `${project.path('main.cu')}\n` });
    expect(result.stderr).toContain('Running on box: CPU');
    expect(project.frame().at(5, 0).slice(0, 3)).toEqual([200, 5, 0]);
    await untilNothingRuns();
  });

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

  it('passes on arguments, input, both outputs and the way the program ended', async () => {
    const project = new TestProject({
      'main.c': `#include <stdio.h>
        int main(int count, char **words) {
          if (count == 1) return *(volatile int *)0;
          for (int letter; (letter = getchar()) != EOF;) putchar(letter);
          for (int index = 1; index < count; index++) fprintf(stderr, "[%s]", words[index]);
          return 7;
        }`,
    });
    const [words, input] = [['$HOME; `id`', "it's", '', '!x\ny'], 'ünï\r\n\0'.repeat(1_500_000)];
    const { status, stdout, stderr } = await run(project, ['--', ...words], input);
    expect([status, stdout === input]).toEqual([7, true]);
    expect(stderr).toContain(words.map((word) => `[${word}]`).join(''));
    expect(await run(project)).toMatchObject({ status: 139, stderr: expect.stringContaining('crashed (SIGSEGV)') });
  });

  it('sends the files that a program names and no others, and never overwrites newer work', async () => {
    const project = new TestProject({
      'main.c': `#include <stdio.h>
        static void append(const char *to, const char *from) {
          char text[9] = "";
          fgets(text, 9, fopen(from, "r"));
          fputs(text, fopen(to, "a"));
        }
        int main(int count, char **words) {
          char name[] = "xnnamed.txt";
          name[0] = 'u';
          append("out/log.txt", "../data/in.txt");
          append("edited.txt", words[1]);
          append(name, words[1]);
          append("new.txt", words[1]);
          puts("Private"), fflush(stdout), getchar();
        }`,
      '../data/in.txt': 'in',
      'given.txt': 'given',
      'out/log.txt': 'old ',
      'edited.txt': '',
      'unnamed.txt': 'mine',
      'Private/diary.txt': 'secret',
    });
    const running = far.startCli(project.folder, [
      'run',
      '.',
      '--device',
      'box:cpu',
      '--set',
      'remote.files=../data/*',
      '--',
      'given.txt',
    ]);
    await running.printed('Private');
    project.write({ 'edited.txt': 'newer' });
    running.child.stdin.end('\n');
    expect(await running.ended).toMatchObject({
      status: 0,
      output: expect.stringContaining('saved as edited.box.txt'),
    });
    const names = ['out/log.txt', 'new.txt', 'edited.txt', 'edited.box.txt', 'unnamed.txt', 'unnamed.box.txt'];
    expect(names.map((name) => project.read(name))).toEqual(['old in', 'given', 'newer', 'given', 'mine', 'given']);
    expect(far.copyOf(project.path('Private/diary.txt'))).toBe('');
  });

  it.skipIf(!hasProgram('script'))('gives a program a terminal, through which Ctrl+C reaches it', async () => {
    const project = new TestProject({
      'main.c':
        '#include <stdio.h>\nint main() { puts("Number?"); for (int n; scanf("%d", &n);) printf("=%d\\n", n * n); }',
    });
    const running = far.startCli(project.folder, ['run', '.', '--device', 'box:cpu'], inTerminal);
    await running.printed('Number?');
    running.child.stdin.write('12\r');
    await running.printed('=144');
    running.child.stdin.write('\x03');
    expect((await running.ended).status).toBe(130);
    await untilNothingRuns();
  });

  it.for(['SIGTERM', 'SIGKILL', 'a dropped connection'] as const)(
    'ends the program and its children after %s',
    async (cause) => {
      const project = new TestProject({ 'main.c': WAITS });
      const running = far.startCli(project.folder, ['run', '.', '--device', 'box:cpu']);
      await running.printed('waiting');
      expect(far.processes().some((line) => line.includes('/bin/main'))).toBe(true);
      if (cause === 'a dropped connection') far.dropConnections();
      else running.child.kill(cause);
      const { status, output } = await running.ended;
      expect(status).toBe({ SIGTERM: 143, SIGKILL: null, 'a dropped connection': 255 }[cause]);
      expect(output.includes('The connection to box was lost')).toBe(status === 255);
      await untilNothingRuns();
    },
  );

  it.for(['cpu', 'box:cpu'])('passes a signal on once to a program on %s', async (device) => {
    const project = new TestProject({
      'main.c': `#include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        volatile int count;
        void note(int number) { count++, write(1, "heard", 5); }
        int main() { signal(SIGTERM, note), write(1, "waiting", 7), getchar(), usleep(300000); return count; }`,
    });
    const running = far.startCli(project.folder, ['run', '.', '--device', device]);
    await running.printed('waiting');
    running.child.kill('SIGTERM');
    await running.printed('heard');
    running.child.stdin.end('\n');
    expect((await running.ended).status).toBe(1);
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

  it('runs the Lab, the tuner and the tracer there', async () => {
    const launch = { grid: [1], block: [8], arguments: { pixels: { shape: [8, 1], show: true } } };
    const project = new TestProject({
      'warpbench.json': { version: 1, launches: { paint: launch } },
      'main.cu': SHOW.replace('  printf', '  cudaFree(pixels + 1);\n  printf'),
      'tint.h': '#define RED 9',
    });
    const options = ['.', '--device', 'box', '--json'];
    expect((await cli(project, ['lab', ...options, '--frames', 'frames'])).status).toBe(0);
    expect(project.frame().at(5, 0).slice(0, 3)).toEqual([9, 5, 0]);
    const { trials } = JSON.parse(
      (await cli(project, ['tune', ...options, '--blocks', '8,2048'])).stdout,
    ) as TuneResult;
    expect(trials.map(({ status }) => status)).toEqual(['ok', 'skipped']);
    const trace = JSON.parse((await cli(project, ['trace', ...options])).stdout) as BuildResult;
    expect(trace.diagnostics).toMatchObject([{ file: project.path('main.cu'), line: 9 }]);
    await untilNothingRuns();
  });

  it.skipIf(!hasProgram('gdb'))('stops in a kernel there, on a line of the file here', async () => {
    const project = new TestProject({ 'main.cu': SHOW, 'tint.h': '#define RED 9' });
    useFarSettings();
    const program = await Debugged.open(project.folder, 'box:cpu');
    const place = { file: project.path('main.cu'), line: 3 };
    expect(await program.start({ ...place, condition: 'threadIdx.x == 5' })).toMatchObject({ frames: [place] });
    expect(await program.valueOf('threadIdx.x')).toBe('5');
    await program.close();
    await (await connect('box')).shell.close();
    await untilNothingRuns();
  });

  it.skipIf(!hasNvcc)("compiles the Lab's device code there, with NVRTC if it has that", async () => {
    const project = new TestProject({ 'main.cu': PAINT, 'tint.h': '#define RED 9' });
    useFarSettings();
    const planned = await prepareForLab({ target: project.folder, device: 'box:gpu', toRun: false });
    const rig = await openRig(planned, new AbortController().signal);
    const module = await rig.compiler.compile(await findKernel(planned, 'k', { ...DEFAULT_LAUNCH, kernel: 'paint' }));
    expect(module).toMatchObject({ symbols: ['_Z5paintP6uchar4'], image: expect.any(Buffer) });
    if (process.env.WARPBENCH_NVRTC) expect(module.compiler).toBe('NVRTC');
    await rig.close();
    await (await connect('box')).shell.close();
  });

  it('runs more at once than sshd allows sessions, and tells a status from a signal', async () => {
    useFarSettings();
    const { shell } = await connect('box');
    const sh = (script: string) => ({ program: 'sh', args: ['-c', script], workingDirectory: '/', environment: {} });
    const numbers = [...Array(11).keys()];
    const tools = await Promise.all(numbers.map((number) => runOn(shell, sh(`yes ${number % 10} | head -c 50000`))));
    expect(tools.map(({ log }) => log)).toEqual(numbers.map((number) => `${number % 10}\n`.repeat(25_000)));
    const children = [];
    for (const number of numbers) {
      const child = spawnOn(shell, sh(`echo; cat; ${number % 2 ? 'exit 139' : 'kill -s SEGV $$'}`));
      child.errors.resume();
      await once(child.output, 'data');
      children.push(child);
    }
    expect(await Promise.all(children.map(({ input, ended }) => (input.end(), ended)))).toEqual(
      numbers.map((number) => (number % 2 ? { status: 139 } : { status: 0, signal: 'SIGSEGV' })),
    );
    await shell.close();
    await untilNothingRuns();
  });

  it('ends though a daemon holds its output, and brings back the files whose names it can read', async () => {
    const script = String.raw`mkfifo /mnt/hold; setsid cat /mnt/hold & : >$(printf '\\326\\320'); echo ok >ok.txt; sleep 1`;
    const project = new TestProject({ 'main.c': `#include <stdlib.h>\nint main() { return system("${script}"); }` });
    const { status, stderr } = await run(project);
    await fs.promises.writeFile(far.path('hold'), '');
    expect([status, project.read('ok.txt')]).toEqual([0, 'ok\n']);
    expect(stderr).toContain('its name is not UTF-8');
    expect(stderr).not.toContain('Terminated');
    await untilNothingRuns();
  });

  it('carries large files both ways, and a folder that was a file', async () => {
    const content = Buffer.alloc(3_000_001, 'abcdefg');
    const main = '#include <stdlib.h>\nint main(int n, char **words) { return system("cat 大*.bin > copy.bin"); }';
    const project = new TestProject({ 'main.c': main, '大 1.bin': content });
    expect((await run(project, ['--', '大 1.bin'])).status).toBe(0);
    expect(fs.readFileSync(project.path('copy.bin')).equals(content)).toBe(true);
    fs.rmSync(project.path('copy.bin'));
    project.write({
      'copy.bin/inner': 'x',
      'main.c': '#include <stdio.h>\nint main() { return getc(fopen("copy.bin/inner", "r")); }',
    });
    expect((await run(project)).status).toBe('x'.charCodeAt(0));
  });

  it.for([
    ['unknown', 'remote-key-unknown'],
    ['changed', 'remote-key-changed'],
    ['stranger', 'remote-password'],
    ['gone', 'remote-unreachable'],
    ['bxo', 'usage'],
    ['-oProxyCommand=id', 'usage'],
  ])('explains why %s cannot be used', async ([host, code]) => {
    const { stdout } = await cli(new TestProject({ 'main.c': '' }), ['build', '.', `--device=${host}`, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, diagnostics: [{ code }] });
  });

  it.skipIf(!hasProgram('script'))('lets ssh ask about a new key on a terminal, and then needs none', async () => {
    const running = far.startCli('/', ['remote', 'check', 'unknown'], inTerminal);
    await running.printed('Are you sure you want to continue connecting');
    running.child.stdin.write('yes\r');
    expect(await running.ended).toMatchObject({ status: 0, output: expect.stringContaining('unknown is ready.') });
    expect((await far.startCli('/', ['remote', 'disconnect', 'unknown']).ended).output).toContain('Closed');
  });

  it('goes through a jump host, obeys its settings, and cleans only its own folder', async () => {
    const project = new TestProject();
    writeNvidiaSmi(far.path('module'), { name: 'Far GPU', capability: '9.0', driver: '580.1', cuda: '13.0' });
    const check = async (settings: object) => {
      far.configure({ behind: settings });
      return JSON.parse((await cli(project, ['remote', 'check', 'behind', '--json'])).stdout) as unknown;
    };
    far.write({ 'taken/warpbench-remote/theirs.txt': '', 'scratch/theirs.txt': '' });
    expect(await check({ setup: 'false' })).toMatchObject({ diagnostics: [{ code: 'remote-setup' }] });
    expect(await check({ folder: '/mnt/taken' })).toMatchObject({ diagnostics: [{ code: 'remote-folder' }] });
    expect(await check({ folder: '/mnt/scratch', setup: 'echo loading; PATH=/mnt/module:$PATH' })).toMatchObject({
      gpus: ['Far GPU (sm_90)'],
      folder: expect.stringContaining('/mnt/scratch/warpbench-remote/'),
    });
    expect((await cli(project, ['remote', 'clean', 'behind'])).status).toBe(0);
    expect(fs.readdirSync(far.path('scratch'))).toEqual(['theirs.txt']);
  });
});
