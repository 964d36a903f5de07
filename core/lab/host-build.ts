/** Compiles the host, once for each device and compiler. */
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { execute } from '../build/execute';
import { usesMsvc } from '../build/host-commands';
import type { PreparedBuild } from '../build/prepare';
import type { RemoteBuilder } from '../build/remote-builder';
import type { PlanContext, Step } from '../build/step';
import { runtimeDir, runtimeSteps, sharedIdentity, sharedStep } from '../devices/cpu/runtime-steps';
import { withToolkit } from '../toolchain/toolchain';
import { UserError } from '../user-error';
import type { HostCommand } from './host-process';

export const labDir = ({ nativeDir }: PlanContext): string => `${nativeDir}/lab-host`;

function hostStep({ context, device: { kind } }: PreparedBuild): Step {
  const { host, toolkit, platform } = context.toolchain;
  if (kind === 'cpu' && platform === 'win32') {
    throw new UserError('lab-unsupported', t`On Windows the Lab needs a GPU.`, {
      fix: t`Run the program with F5, or use the Lab under WSL.`,
    });
  }
  const msvc = usesMsvc(context);
  const includeDirs = kind === 'gpu' ? (toolkit?.includeDirs ?? []) : [`${runtimeDir(context)}/include`];
  const flags = [
    ...(msvc ? ['/nologo', '/EHsc', '/std:c++17', '/O2'] : ['-std=c++17', '-O1', '-pthread']),
    ...includeDirs.map((folder) => `-I${folder}`),
  ];
  const folder = `${context.sharedDir}/lab-${kind}-${sharedIdentity(context, flags)}`;
  const own = sharedStep(context, 'Lab host', `${folder}/host.obj`, flags, `${labDir(context)}/src/${kind}.cpp`);
  const after = [own, ...(kind === 'cpu' ? runtimeSteps(context) : [])];
  const output = `${folder}/warpbench-lab-host${platform === 'win32' ? '.exe' : ''}`;
  // Modules for the CPU device find the runtime among the host's exports.
  const linking = msvc ? ['/nologo', `/Fe${output}`] : ['-o', output, '-rdynamic', '-pthread', '-ldl'];
  const actions = [{ program: host.program, args: [...after.map((step) => step.output), ...linking] }];
  return { label: 'Lab host (link)', actions, output, inputs: [], after, shared: true };
}

export async function buildHost(
  build: PreparedBuild,
  signal: AbortSignal,
  remote?: RemoteBuilder,
): Promise<HostCommand> {
  const [{ toolchain }, { workDir }] = [build.context, build];
  const step = hostStep(build);
  const failed = (await execute([...step.after, step], { workDir, toolchain, signal, remote })).find(({ ok }) => !ok);
  if (failed) throw new UserError('lab-host', `${t`The Lab's host did not compile.`}\n${failed.log.slice(0, 2000)}`);
  return {
    program: step.output,
    environment: { ...withToolkit(toolchain.environment, toolchain.toolkit), ...build.run.environment },
    workingDirectory: path.dirname(step.output),
  };
}
