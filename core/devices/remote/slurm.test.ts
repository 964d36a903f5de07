import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { TuneResult } from '../../../protocol/lab';
import { Debugged } from '../../../testing/debugged';
import { TestProject } from '../../../testing/project';
import { Cluster } from '../../../testing/slurm';
import { hasSshd, until } from '../../../testing/ssh';
import { hasNvcc, hasProgram } from '../../../testing/tools';

const WAITS = '#include <stdio.h>\n#include <unistd.h>\nint main() { puts("begun"); fflush(stdout); pause(); }';

describe.skipIf(!hasSshd)('on a real one-node Slurm', () => {
  let cluster: Cluster;
  beforeAll(async () => {
    await (cluster = new Cluster()).start();
  });
  afterAll(() => cluster.stop());
  beforeEach(({ onTestFailed }) => onTestFailed(() => console.error(cluster.log.slice(-3000))));

  const start = (project: TestProject, command: string, ...args: string[]) =>
    cluster.startCli(project.folder, [command, '.', '--device', 'cluster', ...args]);
  const queue = () => cluster.run('squeue', '--noheader', '--format=%i %T');
  const untilQueueIsEmpty = () => until(() => queue() === '', queue);
  const onCpu = (slurm: object = {}) => ({ version: 1, slurm: { gpus: 0, ...slurm } });

  it.skipIf(!hasNvcc)(
    "runs in a job with the sheet's options, and carries input and frames past the node's own /tmp",
    async () => {
      const project = new TestProject({
        'warpbench.json': {
          version: 1,
          slurm: { gpus: 2, gpuType: 'toy', time: '5', options: ['--job-name=my $job'] },
        },
        'main.cpp': `#include <warpbench.h>
        int main() {
          unsigned char pixels[256];
          for (int index = 0; index < 256; index++) pixels[index] = index;
          warpbench::show(pixels, 256, 1);
          fprintf(fopen("job.txt", "w"), "%s|%s|%c", getenv("CUDA_VISIBLE_DEVICES"), getenv("SLURM_JOB_NAME"), getchar());
          return 3;
        }`,
      });
      const running = start(project, 'run', '--frames', 'frames');
      running.child.stdin.end('x');
      expect(await running.ended).toMatchObject({
        status: 3,
        output: expect.stringMatching(/Job \d+ is running on node node1/),
      });
      expect(project.read('job.txt')).toBe('0,1|my $job|x');
      const [{ at }, bytes] = [project.frame(), [...Array(256).keys()]];
      expect(bytes.map((x) => at(x, 0)[0])).toEqual(bytes);
      await untilQueueIsEmpty();
    },
  );

  it('says why a job waits, and takes it out of the queue when cancelled', async () => {
    const running = start(
      new TestProject({ 'warpbench.json': onCpu({ partition: 'closed' }), 'main.c': WAITS }),
      'run',
    );
    await running.printed("Slurm's reason is PartitionDown.");
    expect(queue()).toMatch(/PENDING/);
    running.child.kill('SIGINT');
    expect((await running.ended).status).toBe(130);
    await untilQueueIsEmpty();
  });

  it('says that Slurm refused or ended a job, and ends one whose connection is lost', async () => {
    const project = new TestProject({ 'warpbench.json': onCpu(), 'main.c': WAITS });
    expect((await start(project, 'run', '--set', 'slurm.partition=none').ended).output).toMatch(
      /did not start.*invalid partition/s,
    );
    const cancelled = start(project, 'run');
    await cancelled.printed('begun');
    cluster.run('scancel', '--user=ada');
    expect((await cancelled.ended).output).toMatch(/Slurm ended job \d+ on cluster.*CANCELLED/s);

    const lost = start(project, 'run');
    await lost.printed('begun');
    await cluster.startCli('/', ['remote', 'disconnect', 'cluster']).ended;
    expect((await lost.ended).output).toContain('The connection to cluster was lost');
    await untilQueueIsEmpty();
  });

  it.skipIf(!hasProgram('gdb'))('keeps a debugger and its program in one job', async () => {
    const source = '#include <stdlib.h>\nint main() {\nconst char *node = getenv("SLURMD_NODENAME");\nreturn !node;\n}';
    const project = new TestProject({ 'warpbench.json': onCpu(), 'main.c': source });
    vi.stubEnv('WARPBENCH_CONFIG', cluster.config);
    onTestFinished(() => void vi.unstubAllEnvs());
    const program = await Debugged.open(project.folder, 'cluster:cpu');
    await program.start({ file: project.path('main.c'), line: 4 });
    expect([await program.valueOf('node'), queue()]).toEqual([
      expect.stringContaining('"node1"'),
      expect.stringMatching(/^\d+ RUNNING$/),
    ]);
    await program.close();
    await untilQueueIsEmpty();
  });

  it('shares a sweep among jobs, and does not wait for those that never start', async () => {
    const launch = { grid: [1], block: [1], arguments: { out: { shape: [1] } }, tune: { repeats: 4 } };
    const project = new TestProject({
      'warpbench.json': { ...onCpu({ sweepJobs: 3, options: ['--cpus-per-task=2'] }), launches: { k: launch } },
      'k.cu': '#include <unistd.h>\n__global__ void k(int *out) { if (threadIdx.x == 0) usleep(50000), *out = 1; }',
    });
    const env = { WARPBENCH_CONFIG: cluster.config };
    const blocks = Array.from({ length: 16 }, (_, index) => index + 1).join();
    const { stdout, stderr } = await project.cli(['tune', '.', '--device', 'cluster', '--blocks', blocks, '--json'], {
      env,
    });
    expect(JSON.parse(stdout)).toMatchObject({ diagnostics: [] });
    const { trials } = JSON.parse(stdout) as TuneResult;
    expect(trials.map(({ status }) => status)).toEqual(Array(16).fill('ok'));
    expect(new Set(trials.map(({ job }) => job)).size).toBe(2);
    expect(stderr).toMatch(/Job \d+ is waiting in the queue/);
    await untilQueueIsEmpty();
  });
});
