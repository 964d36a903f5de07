/** A CMake project as Warpbench's build, checks and editor read it. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { CMAKE_LISTS, type CMakeTarget } from '../../../protocol/interop';
import type { BuildOptions } from '../../build/build';
import type { BuildRequest, ReadProject } from '../../build/prepare';
import { configure } from '../../project/configured';
import { UserError } from '../../user-error';
import { configureCMake, type CMakeProject } from './configure';
import type { Target } from './file-api';
import { isBuildable, targetSheet, withLibraries } from './target-sheet';

export interface CMakeBuild extends CMakeProject {
  target: Target;
  output: string;
}

/** The editor asks about any file, whichever target has it. */
export const FOR_EDITOR = 'editor';

function chooseTarget(all: Target[], { configured, project }: ReadProject, preferred: string | undefined): Target {
  const buildable = all.filter(isBuildable);
  const namesOf = (targets: Target[]) =>
    targets
      .map(({ name }) => name)
      .sort()
      .join(', ');
  if (buildable.length === 0)
    throw new UserError('no-sources', t`The CMake project has no program or library.`, {
      file: path.join(project.folder, CMAKE_LISTS),
    });
  const wanted = configured.settings['cmake.target'];
  const named = buildable.find(({ name }) => name === wanted);
  if (named) return named;
  if (wanted)
    throw new UserError('usage', t`There is no CMake target "${wanted}". Choose from: ${namesOf(buildable)}.`);

  const programs = buildable.filter(({ type }) => type === 'EXECUTABLE');
  const has = ({ sources }: Target) => sources.some((source) => source.path === preferred);
  const candidates = programs.length > 0 ? programs : buildable;
  const chosen =
    programs.find(has) ??
    programs.find((program) => withLibraries(program, all).some(has)) ??
    buildable.find(has) ??
    (candidates.length === 1 ? candidates[0] : undefined);
  if (chosen) return chosen;
  throw new UserError('usage', t`The CMake project has several targets: ${namesOf(candidates)}.`, {
    fix: t`Open a file of the one to build, or name it with "cmake.target", as in --set cmake.target=NAME.`,
  });
}

export async function openCMake(request: BuildRequest, read: ReadProject, options: BuildOptions): Promise<ReadProject> {
  const { toolchain } = read;
  const project = { ...read.project, entry: undefined };
  const cmake = await configureCMake(request, read, options);
  const all = cmake.model.targets;
  const target = request.purpose === FOR_EDITOR ? undefined : chooseTarget(all, read, request.preferred);
  const toolkitRoot = toolchain.toolkit?.root;
  const host = toolchain.host.family === 'msvc' ? 'msvc' : 'gcc';
  const sheet = targetSheet({
    cmake,
    targets: target ? withLibraries(target, all) : all,
    folder: project.folder,
    host,
    toolkitRoot,
  });
  const configured = configure(project, { ...request, toolkitRoot, overrides: [...(request.overrides ?? []), sheet] });
  return {
    project,
    toolchain,
    configured,
    cmake: target && { ...cmake, target, output: target.artifacts[0]?.path ?? '' },
  };
}

export async function listTargets(
  request: BuildRequest,
  read: ReadProject,
  signal: AbortSignal,
): Promise<CMakeTarget[]> {
  const { model } = await configureCMake(request, read, { signal });
  return model.targets
    .filter(isBuildable)
    .map(({ name, type }) => ({ name, type: type.toLowerCase().replace('_', ' ') }));
}
