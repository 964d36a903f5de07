/** What the tests of remote machines share. */
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import type { BuildResult } from '../protocol/build';
import type { TestProject } from './project';
import { FarMachine, until } from './ssh';

export const PAINT = `#include "tint.h"
__global__ void paint(uchar4 *pixels) { pixels[threadIdx.x] = make_uchar4(RED, threadIdx.x, 0, 255); }`;
export const SHOW = `#include <warpbench.h>
${PAINT}
int main() {
  uchar4 *pixels;
  cudaMalloc(&pixels, 8 * sizeof *pixels);
  paint<<<1, 8>>>(pixels);
  warpbench::show(pixels, 8, 1);
  printf("%s\\n", __FILE__);
}`;

/** Keeps a machine running for the suite, and hands it to `take` before the first test. */
export function withFarMachine(take: (far: FarMachine) => void = () => {}) {
  let far: FarMachine;
  beforeAll(async () => take((far = await new FarMachine().start())));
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

  return { cli, run, build, useFarSettings, untilNothingRuns };
}
