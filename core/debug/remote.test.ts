import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Debugged } from '../../testing/debugged';
import { fixturePath, TestProject } from '../../testing/project';
import { FarMachine, hasSshd } from '../../testing/ssh';
import { hasProgram } from '../../testing/tools';

test.skipIf(!hasSshd || !hasProgram('gdb'))('steps through a kernel on another machine', async () => {
  const far = await new FarMachine().start();
  onTestFinished(() => far.stop());
  vi.stubEnv('WARPBENCH_CONFIG', far.config);
  const project = new TestProject({ 'sum.cu': readFileSync(fixturePath('debug', 'sum.cu')) });
  const place = { file: project.path('sum.cu'), line: 20 };

  const program = await Debugged.open(project.folder, 'box:cpu');
  expect((await program.start({ ...place, condition: 'i == 70' })).frames).toMatchObject([place]);
  const { frames, focus } = await program.stopAfter((session) => session.step('over'));
  expect([frames[0]?.line, focus]).toEqual([21, { block: [1, 0, 0], thread: [6, 0, 0] }]);
  const sizes = { width: 64, height: 1, depth: 1, channels: 1, offsetBytes: 0, pitchBytes: 0 };
  const { data } = await program.session.picture(0, 'cache', { ...sizes, type: 'f32', isBigEndian: false });
  expect(new Float32Array(data.slice().buffer)[63]).toBe(254);

  await program.close();
  expect(far.processes().filter((line) => /gdb|records|bin\/sum/.test(line))).toEqual([]);
});
