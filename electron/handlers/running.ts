import { parseDeviceChoice } from '../../protocol/build';
import type { Handlers } from '../../protocol/request';
import type { runRequests } from '../../protocol/running';
import type { Runner } from '../running/runner';

export function runHandlers(runner: Runner): Handlers<typeof runRequests> {
  return {
    'build.start': async ({ run, rebuild, exporting, ...selection }) => {
      if (run) return runner.run(selection);
      const { launcher } = exporting ?? {};
      // What is exported is for this machine's Python or MATLAB.
      const device = exporting && parseDeviceChoice(selection.device).host ? 'auto' : selection.device;
      const built = await runner.build({ ...selection, device }, [
        ...(exporting ? ['export', exporting.format] : ['build']),
        ...(rebuild ? ['--rebuild'] : []),
        ...(launcher ? [`--for=${launcher.library}`, `--launch=${launcher.launch}`] : []),
      ]);
      return built && built.result;
    },
    'build.stop': () => runner.stop(),
    'run.frameShown': () => runner.program?.frameShown(),
    'run.input': (input) => runner.program?.send(input),
  };
}
