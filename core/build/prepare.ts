/** From a path and options to a plan. Nothing is written, so the property pages can show what a build would run. */
import path from 'node:path';
import { parseDeviceChoice, type Device, type DeviceChoice, type Watcher, type RunCommand } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import type { Settings } from '../../protocol/properties';
import { writtenValue, type Section } from '../../protocol/sheet-schema';
import { chooseDevice } from '../devices/choose-device';
import { cpuPlanner } from '../devices/cpu/planner';
import { deviceLibraryLinks, gpuPlanner, isRelocatable } from '../devices/gpu/planner';
import { usesCMake } from '../interop/cmake/detect';
import type { CMakeBuild } from '../interop/cmake/open';
import { mexcudaStep } from '../interop/matlab/mex-plan';
import { withLibraryFlags } from '../libraries/link-library';
import { placeOf, resolveTarget, type Target } from '../libraries/target';
import { cachePath, installedPath } from '../paths';
import { configure, type Configured } from '../project/configured';
import { toSlashes } from '../project/macros';
import { loadProject, locateProject, type Drafts, type Project } from '../project/project';
import { selectSources } from '../project/sources';
import { SourceIndex } from '../source/source-index';
import { findToolchain, withToolkit, type Toolchain } from '../toolchain/toolchain';
import type { BuildOptions } from './build';
import { GENERATED_DIR } from './host-commands';
import { LAUNCH_HEADER, launchHeader } from './launch-header';
import { findFastLinker } from './linker';
import { planBuild } from './plan';
import { plainName, Staging } from './staging';
import type { DevicePlanner, Language, PlanContext, Step, Unit } from './step';
import type { WorkFiles } from './work-folder';

export interface BuildRequest {
  /** A source file, a folder or a project file. */
  target: string;
  device?: DeviceChoice;
  /** The program will be run here, so `auto` means the GPU only if there is one. */
  toRun?: boolean;
  configuration?: string;
  overrides?: Section[];
  buildDir?: string;
  watcher?: Watcher;
  /** Run even the steps that are up to date. */
  rebuild?: boolean;
  /** Which program to build when the folder has several. */
  preferred?: string;
  drafts?: Drafts;
  /** Work for different purposes is kept in different folders. */
  purpose?: string;
  /** Warpbench's own, compiled with the project's. */
  extraSources?: string[];
  /** One that was found earlier. */
  toolchain?: Toolchain;
}

export interface PreparedBuild extends Target {
  request: BuildRequest;
  name: string;
  device: Device;
  context: PlanContext;
  planner: DevicePlanner;
  /** Planned when first read, since a check runs only steps of its own. */
  readonly steps: Step[];
  workDir: string;
  workFiles: WorkFiles;
  index: SourceIndex;
  /** All that the `sources` property matches. */
  listed: string[];
  staging: Staging;
  /** CMake decides how its files are compiled, and the properties do not. */
  isCMakeProject: boolean;
  notes: string[];
  run: RunCommand;
}

export function languageOf(file: string, { compileAs }: Settings): Language {
  if (compileAs !== 'auto') return compileAs;
  return /\.cu$/i.test(file) ? 'cuda' : file.endsWith('.c') ? 'c' : 'c++';
}

function runCommand({ settings, output, toolchain }: PlanContext, project: Project, device: DevicePlanner): RunCommand {
  // Windows has no run path in a program, and looks for DLLs on PATH.
  const { PATH: inherited = '' } = withToolkit({ PATH: process.env.PATH }, toolchain.toolkit);
  const libraries = toolchain.platform === 'win32' && { PATH: [...settings['link.libraryDirs'], inherited].join(';') };
  return {
    program: output,
    args: settings['run.arguments'],
    workingDirectory: settings['run.workingDirectory'] || project.folder,
    environment: { ...libraries, ...settings['run.environment'], ...device.runEnvironment },
  };
}

/** A project as its sheets have it, and the tools for it. */
export interface ReadProject {
  project: Project;
  configured: Configured;
  toolchain: Toolchain;
  /** Set if CMake builds it for the GPU. `configured` then has what CMake says about the target. */
  cmake?: CMakeBuild;
}

async function toolchainFor(
  { device, toolchain }: BuildRequest,
  folder: string,
  signal?: AbortSignal,
): Promise<Toolchain> {
  const { host } = parseDeviceChoice(device);
  if (host === undefined || toolchain?.remote) return toolchain ?? findToolchain(folder);
  return (await import('../devices/remote/probe')).findRemoteToolchain(host, { signal });
}

export async function readSheets(request: BuildRequest, signal?: AbortSignal): Promise<ReadProject> {
  const location = await locateProject(request.target);
  const [project, toolchain] = await Promise.all([
    loadProject(location, request.drafts),
    toolchainFor(request, location.folder, signal),
  ]);
  return { project, toolchain, configured: configure(project, { ...request, toolkitRoot: toolchain.toolkit?.root }) };
}

/** For a CMake project this runs CMake, unless it is already configured. */
export async function readProject(request: BuildRequest, options: BuildOptions = {}): Promise<ReadProject> {
  const read = await readSheets(request, options.signal);
  if (!usesCMake(read.project, read.configured.settings)) return read;
  const { openCMake } = await import('../interop/cmake/open');
  if (!read.toolchain.remote) return openCMake(request, read, options);
  // CMake says here what the target is, and the other machine builds that as it would any project.
  const here = { ...request, device: undefined, toolchain: undefined };
  return { ...(await openCMake(here, await readSheets(here), options)), toolchain: read.toolchain, cmake: undefined };
}

export async function prepareBuild(request: BuildRequest, signal?: AbortSignal): Promise<PreparedBuild> {
  return prepareConfigured(request, await readProject(request, { signal }));
}

export async function prepareConfigured(request: BuildRequest, read: ReadProject): Promise<PreparedBuild> {
  const { device: choice = 'auto', toRun = false, overrides = [], preferred, drafts } = request;
  const { project, toolchain } = read;
  const device = chooseDevice(toolchain, choice, toRun, read.configured.settings['slurm.gpus']);
  const target = await resolveTarget({ request, toolchain, device }, project, read.configured);
  const { configured, headers, mex } = target;
  const { settings } = configured;
  const index = new SourceIndex(drafts);
  const settingsOf = (file: string) => configured.settingsOf(file);
  const sources = await selectSources({ project, settings, settingsOf, index, preferred });
  const { name, workDir, ...place } = placeOf({ request, toolchain, device }, target, sources.main);
  const { output } = (device.kind === 'gpu' && read.cmake) || place;
  for (const file of read.cmake?.model.inputs ?? []) index.consulted.add(file);

  const isChosen = (file: string) =>
    configured.layersOf(file).some(({ section }) => writtenValue(section, 'cuda.relocatable') !== undefined);
  const toolkit = device.kind === 'gpu' ? toolchain.toolkit : undefined;
  const staging = new Staging(index, workDir, toolkit, toolchain.environment, toolchain.platform);
  const staged = await Promise.all(
    [...sources.files, ...(request.extraSources ?? [])].map(async (source): Promise<Unit> => {
      const own = settingsOf(source);
      return {
        source,
        label: sources.files.includes(source) ? path.relative(project.folder, source) : path.basename(source),
        id: plainName(source, source),
        language: languageOf(source, own),
        settings: sources.needsRelocatable && !isChosen(source) ? { ...own, 'cuda.relocatable': true } : own,
        ...(await staging.stage(source, own)),
      };
    }),
  );

  const units =
    settings.kind === 'executable' || toolchain.host.family === 'msvc' ? staged : withLibraryFlags(staged, name);
  const nativeDir = installedPath('native-kernels');
  const sharedDir = path.join(toolchain.remote?.localFolder ?? cachePath(), 'shared');
  const context: PlanContext = { toolchain, settings, units, nativeDir, sharedDir, output };
  context.linker = findFastLinker(toolchain);
  context.watcher = request.watcher;
  context.sanitize = request.watcher === 'sanitize' && device.kind === 'cpu';
  const planner = toolkit ? gpuPlanner(context, toolkit) : cpuPlanner(context);
  let steps: Step[] | undefined;
  const linksOnDevice = toolkit !== undefined && !mex?.tools && units.some(isRelocatable);
  const generated = Object.entries({ ...headers, [LAUNCH_HEADER]: launchHeader(configured.launches) });
  const workFiles = {
    texts: {
      ...staging.files.texts,
      ...Object.fromEntries(generated.map(([file, text]) => [`${GENERATED_DIR}/${file}`, text])),
    },
    links: { ...staging.files.links, ...(linksOnDevice && deviceLibraryLinks(settings)) },
  };
  const turnedOn = linksOnDevice && sources.needsRelocatable && !sources.files.every(isChosen);
  const notes = [
    ...staging.notes,
    ...(mex?.tools ? [mex.tools.note] : []),
    ...[project.document.sheet, ...overrides]
      .flatMap((section) => Object.keys(section.files ?? {}))
      .filter((file) => !index.has(path.resolve(project.folder, toSlashes(file))))
      .map((file) => t`"files" has properties for ${file}, which does not exist.`),
    ...(turnedOn ? [t`Device code refers to other files, so it is built as relocatable.`] : []),
  ];
  const run = runCommand(context, project, planner);
  return {
    ...target,
    request,
    name,
    device,
    context,
    planner,
    get steps() {
      return (steps ??= mex?.tools ? [mexcudaStep(context, mex, workDir)] : planBuild(context, planner, mex));
    },
    workDir,
    workFiles,
    index,
    listed: sources.listed,
    staging,
    isCMakeProject: read.cmake !== undefined,
    notes,
    run,
  };
}
