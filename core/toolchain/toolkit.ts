import { existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import type { Fault } from '../../protocol/doctor';
import { listed, t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { findProgram, programFile } from './environment';
import { faultIn } from './faults';
import { entriesOf, resolveLinks } from './folders';
import type { Candidate } from './host-compiler';
import { parseHostLimits, type HostLimits } from './host-limits';
import { askTool, BRIEFLY_MS, remembered, type Probed } from './probe-cache';
import { toolkitPlaces } from './toolkit-places';

export interface Toolkit {
  nvcc: string;
  root: string;
  /** "13.0". */
  version: string;
  includeDirs: string[];
  libraryDirs: string[];
  /** 75 for sm_75, oldest first. */
  architectures: number[];
  hostLimits?: HostLimits;
  /** What the user has chosen for the architecture `auto` to mean. */
  chosenArchitecture?: string;
}

/** A toolkit with a fault lacks some part, and may still build some programs. */
export interface ToolkitProbe {
  toolkit?: Toolkit;
  version?: string;
  fault?: Fault;
}

/** Libraries to link against and never to load. */
export const isStubs = (folder: string): boolean => path.basename(folder) === 'stubs';

/** The real program, where `nvcc` is a wrapper. */
export const nvccOf = ({ root }: Pick<Toolkit, 'root'>): string => programFile(path.join(root, 'bin'), 'nvcc');

export function* toolkitCandidates(environment: Environment): Generator<Candidate> {
  for (const { folder, origin } of toolkitPlaces(environment)) {
    const program = findProgram(['nvcc'], [folder]);
    if (program) yield { program, origin };
    // CUDA 12's wheel is named after nvcc and does not have it, which is worth telling.
    else if (origin === 'pip' && findProgram(['ptxas'], [folder]))
      yield { program: programFile(folder, 'nvcc'), origin };
  }
}

export function findNvcc(environment: Environment): string | undefined {
  for (const { program } of toolkitCandidates(environment)) if (existsSync(program)) return program;
  return undefined;
}

export const settingIn = (dryRun: string, name: string) =>
  new RegExp(`^#\\$ ${name}=(.*)`, 'm').exec(dryRun)?.[1]?.trim() ?? '';
const existing = (folders: string[]) => [...new Set(folders.filter((folder) => existsSync(folder)).map(resolveLinks))];

/** The folders in one variable of `nvcc --dryrun`, which quotes some and not others. */
export function foldersNamedIn(dryRun: string, name: string): string[] {
  const words = Array.from(
    settingIn(dryRun, name).matchAll(/"([^"]*)"|(\S+)/g),
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
  return words.map((word) => word.replace(/^(-I|-L|-isystem|\/LIBPATH:)/, '')).filter(Boolean);
}

const foldersIn = (dryRun: string, name: string) => existing(foldersNamedIn(dryRun, name));

/** So that only the driver library is taken from them. */
export const stubsLast = (folders: string[]): string[] =>
  folders.toSorted((a, b) => Number(isStubs(a)) - Number(isStubs(b)));

/** Where NVIDIA's installers, conda and pip put headers and libraries. */
export function usualFolders(root: string): Pick<Toolkit, 'includeDirs' | 'libraryDirs'> {
  const bases = [...entriesOf(path.join(root, 'targets')), root];
  const within = (names: string[]) => existing(bases.flatMap((base) => names.map((name) => path.join(base, name))));
  return {
    includeDirs: within(['include', 'include/cccl', 'include/targets/x64']),
    libraryDirs: within(['lib/x64', 'lib64', 'lib']),
  };
}

function foldersOf(dryRun: string, root: string): Pick<Toolkit, 'includeDirs' | 'libraryDirs'> {
  // nvcc gives no dry run without a host compiler, and on Windows none is set up before the toolkit is known.
  if (!settingIn(dryRun, 'LIBRARIES')) return usualFolders(root);
  return {
    includeDirs: [...foldersIn(dryRun, 'INCLUDES'), ...foldersIn(dryRun, 'SYSTEM_INCLUDES')],
    libraryDirs: stubsLast(foldersIn(dryRun, 'LIBRARIES')),
  };
}

function partialFault(missing: string[]): Fault {
  return {
    code: 'partial-toolkit',
    message: t`It has no ${listed(missing)}. Packages for running CUDA programs, such as those that come with PyTorch, hold only some of its parts.`,
    fix: t`Install the compiler and the runtime's development files: cuda-toolkit from NVIDIA, or cuda-nvcc-impl and cuda-cudart-static from conda-forge.`,
  };
}

/** Each part that a build needs, and where it is. */
function locateParts({ root, includeDirs, libraryDirs }: Toolkit, dryRun: string): Record<string, string | undefined> {
  const bins = [path.join(root, 'bin'), path.join(root, 'nvvm', 'bin'), settingIn(dryRun, 'CICC_PATH')];
  const searched = [...bins, ...settingIn(dryRun, 'PATH').split(path.delimiter)].filter((folder) =>
    path.isAbsolute(folder),
  );
  const inAny = (name: string, folders: string[]) => [
    name,
    folders.map((folder) => path.join(folder, name)).find(existsSync),
  ];
  // Debian's package puts the headers with the system's.
  const headerDirs = includeDirs.length > 0 ? includeDirs : ['/usr/include'];
  return Object.fromEntries([
    ...['cudafe++', 'cicc', 'ptxas', 'fatbinary'].map((name) => [name, findProgram([name], searched)]),
    ...['cuda_runtime.h', 'crt/host_config.h'].map((name) => inAny(name, headerDirs)),
    inAny(process.platform === 'win32' ? 'cudart_static.lib' : 'libcudart_static.a', libraryDirs),
  ]) as Record<string, string | undefined>;
}

/** Reads what `--version` and `--list-gpu-code` print. */
export function readBanner(
  nvcc: string,
  banner: string,
  codes: string,
): Pick<Toolkit, 'version' | 'architectures'> & { fault?: Fault } {
  const version = /release (\d+\.\d+)/.exec(banner)?.[1] ?? '';
  const architectures = Array.from(codes.matchAll(/^sm_(\d+)$/gm), ([, number]) => Number(number)).sort(
    (a, b) => a - b,
  );
  const read = { version, architectures };
  if (!version) {
    const fix = t`Reinstall that toolkit, or remove it.`;
    return { ...read, fault: faultIn(banner, { code: 'broken-toolkit', message: t`${nvcc} does not work.`, fix }) };
  }
  if (architectures.length > 0) return read;
  const message = t`CUDA ${version} (${nvcc}) cannot list its architectures.`;
  return {
    ...read,
    fault: { code: 'old-toolkit', message, fix: t`Install CUDA 11.2 or later, or build for the CPU device.` },
  };
}

async function examine(nvcc: string, environment: Environment, hostCompiler?: string): Promise<Probed<ToolkitProbe>> {
  const failed = (answer: ToolkitProbe) => ({ answer, lifetimeMs: BRIEFLY_MS });
  if (!existsSync(nvcc)) return failed({ fault: partialFault(['nvcc']) });
  const ask = async (...args: string[]) => (await askTool({ program: nvcc, args }, { environment })).log;
  const [banner, codes, dryRun] = await Promise.all([
    ask('--version'),
    ask('--list-gpu-code'),
    ask('--dryrun', ...(hostCompiler ? ['-ccbin', hostCompiler] : []), '-E', '-x', 'cu', devNull),
  ]);
  const { version, architectures, fault } = readBanner(nvcc, banner, codes);
  if (fault) return failed({ version: version || undefined, fault });
  const root = path.resolve(settingIn(dryRun, '_HERE_') || path.dirname(nvcc), '..');
  const toolkit: Toolkit = { nvcc, root, version, ...foldersOf(dryRun, root), architectures };
  const parts = locateParts(toolkit, dryRun);
  const config = parts['crt/host_config.h'];
  if (config) toolkit.hostLimits = parseHostLimits(readFileSync(config, 'latin1'));
  const missing = Object.keys(parts).filter((name) => !parts[name]);
  if (missing.length > 0) return failed({ toolkit, version, fault: partialFault(missing) });
  const watched = [
    nvccOf(toolkit),
    path.join(root, 'bin', 'nvcc.profile'),
    ...Object.values(parts).flatMap((file) => file ?? []),
  ];
  return { answer: { toolkit, version }, watched };
}

/** Asks nvcc itself: the one on PATH is often a wrapper, and distributions move the folders about. */
export function probeToolkit(nvcc: string, environment: Environment, hostCompiler?: string): Promise<ToolkitProbe> {
  const key = ['toolkit', environment.INCLUDES, environment.LIBRARIES];
  return remembered([nvcc], key, () => examine(nvcc, environment, hostCompiler));
}

/** Where its programs are. Every system takes `/`, so this also serves for another machine's toolkit. */
export const programFoldersOf = (toolkit: Toolkit | undefined): string[] =>
  toolkit ? ['bin', 'compute-sanitizer'].map((part) => `${toolkit.root}/${part}`) : [];
