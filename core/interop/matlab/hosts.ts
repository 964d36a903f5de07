/** The programs that load MEX files and run .m files. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { listed, t } from '../../../protocol/i18n';
import type { Settings } from '../../../protocol/properties';
import { ignoringFailure } from '../../ignoring-failure';
import type { Environment } from '../../process/run-tool';
import { findProgram, searchPath, variable } from '../../toolchain/environment';
import { entriesOf, resolveLinks } from '../../toolchain/folders';
import { askTool, remembered } from '../../toolchain/probe-cache';
import { UserError } from '../../user-error';

export interface Matlab {
  kind: 'matlab';
  program: string;
  root: string;
  /** "R2024a". Releases sort as text. */
  release: string;
}

export interface Octave {
  kind: 'octave';
  program: string;
  /** Comes in a package of its own. */
  mkoctfile?: string;
}

export type MexHost = Matlab | Octave;

const RELEASE = /R20\d\d[ab]/;
const programFiles = (environment: Environment) => variable(environment, 'ProgramFiles') ?? '/';

/** Starting MATLAB takes long and may take a licence, so its release is read from its files or its folder's name. */
function describeMatlab(program: string): Matlab[] {
  const root = path.dirname(path.dirname(resolveLinks(program)));
  const record = ignoringFailure(() => readFileSync(path.join(root, 'VersionInfo.xml'), 'utf8')) ?? '';
  const release = (RELEASE.exec(record) ?? RELEASE.exec(root))?.[0];
  return release ? [{ kind: 'matlab', program, root, release }] : [];
}

/** Those on PATH, then the others with the newest first. */
export function findMatlabs(environment: Environment): Matlab[] {
  const parents = ['/usr/local/MATLAB', '/opt/MATLAB', '/Applications', path.join(programFiles(environment), 'MATLAB')];
  const inFolders = (folders: string[]) =>
    folders.flatMap((folder) => findProgram(['matlab'], [folder]) ?? []).flatMap(describeMatlab);
  const installed = inFolders(
    parents.flatMap((parent) => entriesOf(parent, RELEASE)).map((root) => path.join(root, 'bin')),
  );
  const all = [
    ...inFolders(searchPath(environment)),
    ...installed.toSorted((a, b) => b.release.localeCompare(a.release)),
  ];
  return all.filter(({ root }, index) => all.findIndex((other) => other.root === root) === index);
}

export const octaveFolders = (environment: Environment): string[] =>
  entriesOf(path.join(programFiles(environment), 'GNU Octave')).map((root) => path.join(root, 'mingw64', 'bin'));

function findOctave(environment: Environment): Octave | undefined {
  const folders = [...searchPath(environment), ...octaveFolders(environment)];
  const program = findProgram(['octave-cli', 'octave'], folders);
  if (!program) return undefined;
  return { kind: 'octave', program, mkoctfile: findProgram(['mkoctfile'], [path.dirname(program), ...folders]) };
}

export function chooseMexHost(settings: Settings, environment: Environment): MexHost {
  const { 'mex.host': wanted, 'mex.release': release } = settings;
  const matlabs = wanted === 'octave' ? [] : findMatlabs(environment);
  const matlab = matlabs.find((one) => !release || one.release.toLowerCase() === release.toLowerCase());
  const needsMatlab = wanted === 'matlab' || (wanted === 'auto' && release !== '');
  const host = matlab ?? (needsMatlab ? undefined : findOctave(environment));
  if (host) return host;
  const sought = needsMatlab ? `MATLAB ${release}`.trim() : wanted === 'octave' ? 'Octave' : t`MATLAB or Octave`;
  throw new UserError('no-mex-host', t`No ${sought} was found.`, {
    fix:
      matlabs.length > 0
        ? t`Set "mex.release" to one of: ${listed(matlabs.map((one) => one.release))}.`
        : t`Put MATLAB's bin folder on PATH, or install Octave with its development files (octave-dev).`,
  });
}

export function requireMkoctfile({ mkoctfile }: Octave): string {
  if (mkoctfile) return mkoctfile;
  throw new UserError('no-mex-host', t`Octave is installed without mkoctfile, which builds MEX files.`, {
    fix: t`Install its development files, on Debian or Ubuntu with "sudo apt install octave-dev".`,
  });
}

/** Where mex.h is, and for MATLAB gpu/mxGPUArray.h. Its toolbox was renamed in R2019b. */
export async function mexIncludeDirs(host: MexHost, environment: Environment): Promise<string[]> {
  if (host.kind === 'matlab') {
    return ['', 'toolbox/parallel/gpu', 'toolbox/distcomp/gpu'].map((part) =>
      path.join(host.root, part, 'extern', 'include'),
    );
  }
  const program = requireMkoctfile(host);
  return remembered([program], 'include', async () => {
    const { ok, log } = await askTool({ program, args: ['-p', 'OCTINCLUDEDIR'] }, { environment });
    if (!ok)
      throw new UserError('no-mex-host', t`${program} does not work: ${log.trim()}`, { fix: t`Install Octave again.` });
    return { answer: [log.trim()] };
  });
}

/** MATLAB's name for the platform, and the extension of its MEX files there. */
export function matlabPlatform(platform: NodeJS.Platform): { folder: string; extension: string } {
  if (platform === 'win32') return { folder: 'win64', extension: 'mexw64' };
  if (platform !== 'darwin') return { folder: 'glnxa64', extension: 'mexa64' };
  const folder = process.arch === 'arm64' ? 'maca64' : 'maci64';
  return { folder, extension: `mex${folder}` };
}
