/** Which of this machine's files a build reads, and so which paths stand for copies on the host. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { glob } from 'tinyglobby';
import type { RemotePaths } from '../../../protocol/build';
import { foldersInFlags } from '../../build/header-lookups';
import type { PreparedBuild } from '../../build/prepare';
import type { Step, Unit } from '../../build/step';
import { workFoldersRoot } from '../../build/work-folder';
import { stampOf } from '../../fingerprint';
import { cachePath, isInside } from '../../paths';
import { optionFilesOf } from '../../project/extra-flags';
import { entriesOf } from '../../toolchain/folders';
import type { RemoteMachine } from '../../toolchain/toolchain';

/** Each machine has its own of these, to suit its own compiler and libraries. */
const SYSTEM_FOLDER =
  /^\/(usr\/(local\/)?(include|lib\w*|cuda[^/]*)|lib\w*|opt\/(cuda[^/]*|nvidia|homebrew|conda))(\/|$)/;
const HEADERS = '**/*.{h,hh,hpp,hxx,cuh,inl,inc,ipp,tpp,def}';
const OWN_SOURCES = '{include,compat,cpu-runtime,lab-host,trace}/**';
const NAMES_PATH = /^(?:-(?:isystem|iquote|idirafter|include|imacros)|--(?:system-include|pre-include))?=?(.*)$/s;

/** The folders and files in extra flags. The include graph does not follow them. */
const namedByFlags = ({ settings }: Unit) =>
  [...settings['host.extraFlags'], ...settings['cuda.extraFlags']]
    .map((flag) => NAMES_PATH.exec(flag)?.[1] ?? '')
    .concat(foldersInFlags(settings))
    .filter((file) => path.isAbsolute(file));

export function remotePathsOf(build: PreparedBuild, remote: RemoteMachine): RemotePaths {
  const { project, references, request, run, context } = build;
  const { host, toolkit } = context.toolchain;
  const toolkitFolders = toolkit ? [toolkit.nvcc, ...toolkit.includeDirs, ...toolkit.libraryDirs] : [];
  const toolkitRoot = toolkit && toolkit.root !== '/usr' ? [toolkit.root] : [];
  const own = [remote.folder, host.program, ...remote.programs, ...toolkitFolders, ...toolkitRoot];
  const ours = [
    ...[{ project }, ...references].map((member) => member.project.folder),
    cachePath(),
    workFoldersRoot(request.buildDir && path.resolve(request.buildDir)),
    context.nativeDir,
    ...(request.buildDir ? [path.resolve(request.buildDir)] : []),
  ];
  const mentioned = [
    ...context.units.flatMap((unit) => [
      ...unit.settings.includeDirs,
      ...unit.quoteDirs,
      ...namedByFlags(unit),
      ...optionFilesOf(unit.settings),
      ...unit.reached,
    ]),
    ...context.settings['link.libraryDirs'],
    ...context.settings['link.libraries'].filter((library) => path.isAbsolute(library)),
    run.workingDirectory,
  ];
  const local = [...ours];
  for (const file of new Set(mentioned)) {
    const isCovered = SYSTEM_FOLDER.test(file) || [...local, ...own].some((folder) => isInside(folder, file));
    if (!isCovered && existsSync(file)) local.push(file);
  }
  return { mirror: `${remote.folder}/files`, local: [...new Set(local)], own };
}

/** A program is loaded with the versioned name of a library that it was linked with. */
const withVersions = (file: string) =>
  file.endsWith('.so') && stampOf(file)
    ? entriesOf(path.dirname(file)).filter((other) => other.startsWith(file))
    : [file];

/** Some may not exist, or not be ours to send. */
export async function filesReadBy(steps: Step[], build: PreparedBuild, isLocal: (file: string) => boolean) {
  const { request, context } = build;
  const units = steps.flatMap(({ unit }) => unit ?? []);
  const unexplored = new Set(units.flatMap((unit) => [...namedByFlags(unit), ...unit.quoteDirs]).filter(isLocal));
  const searched = units
    .filter(({ quoteDirs }) => quoteDirs.length > 0)
    .flatMap(({ settings }) => settings.includeDirs);
  const headers = [...unexplored, ...searched.filter(isLocal)].map((place) =>
    stampOf(place)
      ? glob(path.basename(HEADERS), { cwd: path.dirname(place), absolute: true })
      : glob(HEADERS, { cwd: place, absolute: true, deep: 6 }),
  );
  const ownSources = glob(OWN_SOURCES, { cwd: context.nativeDir, absolute: true, ignore: ['**/*.ts'] });
  // What is in these was built, and the host builds its own.
  const built = [cachePath(), workFoldersRoot(), ...(request.buildDir ? [path.resolve(request.buildDir)] : [])];
  const inputs = steps
    .flatMap((step) => step.inputs)
    .filter((file) => path.isAbsolute(file) && isLocal(file) && !built.some((folder) => isInside(folder, file)));
  return [
    ...units.flatMap((unit) => [...unit.reached, ...(unit.alsoFound ?? []), ...optionFilesOf(unit.settings)]),
    ...unexplored,
    ...inputs.flatMap(withVersions),
    ...(await Promise.all([ownSources, ...headers])).flat().map((file) => path.normalize(file)),
  ];
}
