/** How a MEX file is built: by mexcuda, or from Warpbench's own objects. */
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import type { Settings } from '../../../protocol/properties';
import { GENERATED_DIR, linkProgram, usesMsvc } from '../../build/host-commands';
import { LAUNCH_HEADER } from '../../build/launch-header';
import type { DeviceLink, PlanContext, Step, Task } from '../../build/step';
import { isRelocatable } from '../../devices/gpu/planner';
import type { Additions } from '../../libraries/additions';
import { sharedLinkFlags } from '../../libraries/link-library';
import { identifierOf } from '../../libraries/output-names';
import { responseFileText } from '../../process/quoting';
import type { Toolchain } from '../../toolchain/toolchain';
import { UserError } from '../../user-error';
import { buildScript, scriptName } from './build-script';
import { chooseMexHost, matlabPlatform, mexIncludeDirs, requireMkoctfile, type MexHost, type Octave } from './hosts';
import { batchCommand } from './language';
import { findReleaseTools, type ReleaseTools } from './release-tools';

export interface MexTarget {
  host: MexHost;
  /** Set when mexcuda does the build. */
  tools?: ReleaseTools;
}

export async function findMexTarget(
  settings: Settings,
  toolchain: Toolchain,
  folder: string,
  isForGpu: boolean,
): Promise<MexTarget> {
  const host = chooseMexHost(settings, toolchain.environment);
  return { host, tools: host.kind === 'matlab' && isForGpu ? await findReleaseTools(host.release, folder) : undefined };
}

export const mexFileName = (name: string, { host }: MexTarget, platform: NodeJS.Platform): string =>
  `${identifierOf(name)}.${host.kind === 'octave' ? 'mex' : matlabPlatform(platform).extension}`;

/** What mex.h needs, for the build, the check and the editor alike. */
export async function mexAdditions(host: MexHost, environment: Toolchain['environment']): Promise<Additions> {
  return { includeDirs: await mexIncludeDirs(host, environment), defines: ['MATLAB_MEX_FILE'] };
}

const copying = (made: string, output: string): Task => ({
  description: `Copy ${made} to ${output}`,
  run: (workDir) => copyFile(path.join(workDir, made), output).then(() => ({ ok: true, log: '' })),
});

/** mkoctfile hands its arguments to a shell, so all that names a user's file reaches the linker in a response file. */
function linkForOctave(context: PlanContext, host: Octave, link: Step): Step {
  if (usesMsvc(context)) {
    throw new UserError('no-mex-host', t`Octave for Windows is built with MinGW, which cannot link MSVC's objects.`, {
      fix: t`Use MATLAB, or Octave in WSL.`,
    });
  }
  const [command] = link.actions;
  const args = command && 'args' in command ? command.args.slice(2) : [];
  const isForDriver = (argument: string, index: number) =>
    args[index - 1] !== '-Xlinker' && /^(objects\/|-(?![lLX]))[\w@+=:.,/-]+$/.test(argument);
  const forLinker = args.filter((argument, index) => argument !== '-Xlinker' && !isForDriver(argument, index));
  const made = 'linked.mex';
  const ending = [...args.filter(isForDriver), '-Wl,@mex.rsp'];
  return {
    ...link,
    files: { 'mex.rsp': responseFileText(forLinker, 'gcc') },
    actions: [
      { program: requireMkoctfile(host), args: ['--mex', '-o', made, ...ending] },
      copying(made, context.output),
    ],
  };
}

export function linkMex(context: PlanContext, { host }: MexTarget, objects: Step[], device: DeviceLink): Step {
  if (host.kind === 'octave') return linkForOctave(context, host, linkProgram(context, objects, device));
  const { folder } = matlabPlatform(context.toolchain.platform);
  const libraries = usesMsvc(context)
    ? [`/LIBPATH:${path.join(host.root, 'extern', 'lib', folder, 'microsoft')}`, 'libmex.lib', 'libmx.lib']
    : [`-L${path.join(host.root, 'bin', folder)}`, '-lmex', '-lmx'];
  return linkProgram(context, objects, {
    ...device,
    args: [...device.args, ...libraries, ...sharedLinkFlags(context)],
  });
}

/** One step, since only mexcuda knows what gpuArray code must be linked with in each release. */
export function mexcudaStep(context: PlanContext, { host, tools }: MexTarget, workDir: string): Step {
  const { settings, units, output, toolchain, nativeDir } = context;
  const { name, base } = path.parse(output);
  const ownDirs = [path.join(workDir, GENERATED_DIR), path.join(nativeDir, 'include')];
  const script = buildScript({
    name,
    folder: workDir,
    settings: { ...settings, includeDirs: [...settings.includeDirs, ...ownDirs] },
    sources: units.map(({ staged }) => path.join(workDir, staged)),
    isRelocatable: units.some(isRelocatable),
    headers: {},
    tools,
  });
  return {
    label: 'mexcuda',
    files: { [`${scriptName(name)}.m`]: script },
    actions: [batchCommand(host, scriptName(name), toolchain.platform), copying(base, output)],
    output,
    inputs: [`${GENERATED_DIR}/${LAUNCH_HEADER}`, ...units.flatMap(({ staged, reached }) => [staged, ...reached])],
    after: [],
  };
}
