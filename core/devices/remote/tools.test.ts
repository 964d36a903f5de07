import { describe, expect, it } from 'vitest';
import type { BuildResult } from '../../../protocol/build';
import type { TuneResult } from '../../../protocol/lab';
import { DEFAULT_LAUNCH } from '../../../protocol/launch';
import { Debugged } from '../../../testing/debugged';
import { PAINT, SHOW, withFarMachine } from '../../../testing/far-commands';
import { TestProject } from '../../../testing/project';
import { hasSshd } from '../../../testing/ssh';
import { hasNvcc, hasProgram } from '../../../testing/tools';
import { openRig } from '../../lab/rig';
import { findKernel, prepareForLab } from '../../lab/subject';
import { connect } from './connection';

describe.skipIf(!hasSshd)('the Lab and the inspectors over a real sshd that sees none of our files', () => {
  const { cli, useFarSettings, untilNothingRuns } = withFarMachine();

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
});
