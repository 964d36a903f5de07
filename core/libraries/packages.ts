/** Turns the entries of `packages` into folders, flags and libraries. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { isPackageFolder, KNOWN_PACKAGES, type KnownPackage } from '../../protocol/library';
import type { Settings } from '../../protocol/properties';
import { splitWords } from '../process/split-words';
import { valuesOf } from '../project/extra-flags';
import { variable } from '../toolchain/environment';
import { entriesOf } from '../toolchain/folders';
import { findTool, runToolOf } from '../toolchain/own-tools';
import { askTool } from '../toolchain/probe-cache';
import type { Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';
import type { Additions } from './additions';

export interface PackageQuery extends Pick<Toolchain, 'environment' | 'toolkit' | 'remote'> {
  settings: Settings;
  projectFile: string;
  isForCpu?: boolean;
}

const missing = ({ projectFile }: PackageQuery, message: string, fix: string) =>
  new UserError('missing-package', `"packages": ${message}`, { file: projectFile, fix });

function fromFolder(folder: string, query: PackageQuery): Additions {
  // It can only be the other machine's own.
  if (query.remote && !existsSync(folder)) return { includeDirs: [`${folder}/include`, folder] };
  if (!existsSync(folder)) throw missing(query, t`${folder} does not exist.`, t`Name the library's folder.`);
  const nested = path.join(folder, 'include');
  return { includeDirs: [existsSync(nested) ? nested : folder] };
}

function fromToolkit({ name, title, toolkitLibraries = [], advice }: KnownPackage, query: PackageQuery): Additions {
  if (query.isForCpu)
    throw missing(query, t`${title} runs only on a GPU.`, t`Choose the GPU, or remove it to use the CPU device.`);
  // The editor asks with no toolkit, and has the toolkit's headers already.
  if (!query.toolkit) return {};
  const folders = [...query.toolkit.libraryDirs, ...query.settings['link.libraryDirs']];
  const has = (library: string) =>
    query.remote?.libraries.some((file) => file.endsWith(`/lib${library}.so`)) ||
    folders
      .filter((folder) => !query.remote || !query.toolkit?.libraryDirs.includes(folder))
      .some((folder) => [`lib${library}.so`, `${library}.lib`].some((file) => existsSync(path.join(folder, file))));
  // A toolkit from the system's packages keeps its libraries wherever the system does.
  if (!has(name) && query.toolkit.root !== '/usr')
    throw missing(query, t`CUDA ${query.toolkit.version} has no ${title} here.`, advice);
  return { 'link.libraries': toolkitLibraries.filter((library) => library === name || has(library)) };
}

async function fromPkgConfig(program: string, name: string, query: PackageQuery) {
  const ask = (option: string) => {
    const command = { program, args: [option, '--silence-errors', '--', name] };
    return query.remote ? runToolOf(query, command) : askTool(command, { environment: query.environment });
  };
  const answers = await Promise.all([ask('--cflags'), ask('--libs')]);
  if (!answers.every(({ ok }) => ok)) return undefined;
  const [compile = [], link = []] = answers.map(({ log }) => splitWords(log));
  return {
    includeDirs: valuesOf(compile, '-I'),
    defines: valuesOf(compile, '-D'),
    'host.extraFlags': compile.filter((flag) => !/^-([ID]|std=)/.test(flag)),
    'link.libraryDirs': valuesOf(link, '-L'),
    'link.libraries': valuesOf(link, '-l'),
    'link.extraFlags': link.filter((flag) => !/^-[Ll]/.test(flag)),
  };
}

/** OpenCV's Windows package and Debian's single modules come with no file for pkg-config. */
function findOpenCv({ environment, settings }: PackageQuery): Additions | undefined {
  const root = variable(environment, 'OPENCV_DIR');
  if (root) {
    const isDebug = settings['host.runtime'].endsWith('d');
    const [world] = entriesOf(path.join(root, 'lib'), isDebug ? /^opencv_world\d+d\.lib$/ : /^opencv_world\d+\.lib$/);
    const folders = {
      includeDirs: [path.resolve(root, '../../include')],
      'link.libraryDirs': [path.join(root, 'bin')],
    };
    if (world) return { ...folders, 'link.libraries': [world] };
  }
  const headers = '/usr/include/opencv4';
  const modules = entriesOf('/usr/lib', /-linux-/).flatMap((folder) => entriesOf(folder, /^libopencv_\w+\.so$/));
  if (!existsSync(headers) || modules.length === 0) return undefined;
  return { includeDirs: [headers], 'link.libraries': modules.map((file) => path.basename(file, '.so').slice(3)) };
}

/** The toolkit has OpenCL's headers and loader, which on Windows is where most people have them. */
function findOpenCl({ toolkit }: PackageQuery): Additions | undefined {
  const headers = toolkit?.includeDirs.find((folder) => existsSync(path.join(folder, 'CL', 'cl.h')));
  const [loader] = toolkit?.libraryDirs.flatMap((folder) => entriesOf(folder, /^(OpenCL\.lib|libOpenCL\.so)$/)) ?? [];
  return headers && loader ? { includeDirs: [headers], 'link.libraries': [loader] } : undefined;
}

const WITHOUT_PKG_CONFIG = new Map([
  ['opencv4', findOpenCv],
  ['OpenCL', findOpenCl],
]);

async function resolvePackage(entry: string, query: PackageQuery): Promise<Additions> {
  if (isPackageFolder(entry)) return fromFolder(entry, query);
  const known = KNOWN_PACKAGES.find((one) =>
    [one.name, one.title].some((word) => word.toLowerCase() === entry.toLowerCase()),
  );
  if (known?.toolkitLibraries) return fromToolkit(known, query);
  const name = known?.name ?? entry;
  const program = findTool(query, ['pkg-config', 'pkgconf']);
  const found =
    (program && (await fromPkgConfig(program, name, query))) ||
    (!query.remote && WITHOUT_PKG_CONFIG.get(name)?.(query));
  if (found) return found;
  if (known) throw missing(query, t`${known.title} was not found.`, known.advice);
  throw program
    ? missing(
        query,
        t`pkg-config does not know ${name}.`,
        t`Install its development package, or add the folder of its .pc file to PKG_CONFIG_PATH.`,
      )
    : missing(
        query,
        t`${name} needs pkg-config, which was not found.`,
        t`Install pkg-config, or set the include directories and libraries yourself.`,
      );
}

/** A library's headers are the system's: they are not read for old code to repair, and their warnings are not shown. */
function asSystemHeaders(additions: Additions): Additions {
  if (process.platform === 'win32') return additions;
  const { includeDirs = [], 'host.extraFlags': flags = [], ...others } = additions;
  return { ...others, 'host.extraFlags': [...includeDirs.map((folder) => `-isystem${folder}`), ...flags] };
}

export function resolvePackages(query: PackageQuery): Promise<Additions[]> {
  const entries = [...new Set(query.settings.packages)];
  return Promise.all(entries.map((entry) => resolvePackage(entry, query).then(asSystemHeaders)));
}
