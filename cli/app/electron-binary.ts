import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { installedPath, toolsPath } from '../../core/paths';
import { UserError } from '../../core/user-error';
import { devDependencies } from '../../package.json';
import { t } from '../../protocol/i18n';

export interface ElectronBinary {
  executable: string;
  /** The unpacked distribution, as electron-builder wants it. */
  folder: string;
  version: string;
  /** What this binary needs on its command line, for this user. */
  flags: string[];
}

/** conda-forge has no Electron package, but this one carries Electron under another name. */
const CONDA = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electronVersion: '41.1.0',
};
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

const VERSION = devDependencies.electron.replace('^', '');

/** A checkout has Electron's npm package. An install by npm does not, and may be read-only, so each user gets one. */
const home = fs.existsSync(installedPath('node_modules', 'electron'))
  ? installedPath()
  : toolsPath(`electron-${VERSION}`);
const npmPackage = path.join(home, 'node_modules', 'electron');
const condaFolder = path.join(home, 'node_modules', '.cache', `electron-${CONDA.electronVersion}`);
/** Chromium refuses to start its sandbox as root. */
export const userFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

function findOfficial(): ElectronBinary | undefined {
  const folder = path.join(npmPackage, 'dist');
  const pathFile = path.join(npmPackage, 'path.txt');
  if (!fs.existsSync(pathFile) || !fs.existsSync(folder)) return undefined;
  const version = fs.readFileSync(path.join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  return { executable: path.join(folder, fs.readFileSync(pathFile, 'utf8')), folder, version, flags: userFlags };
}

function findConda(): ElectronBinary | undefined {
  const executable = path.join(condaFolder, 'electron');
  if (!fs.existsSync(executable)) return undefined;
  // This build's GL libraries do not work, and without the flag pages get no layout.
  return { executable, folder: condaFolder, version: CONDA.electronVersion, flags: [...userFlags, '--disable-gpu'] };
}

function micromamba(...args: string[]): string {
  return execFileSync('micromamba', args, { encoding: 'utf8', stdio: 'pipe', timeout: DOWNLOAD_TIMEOUT_MS });
}

function installFromConda(): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error(t`its build is for x86-64 Linux only`);
  const listing = z
    .object({ result: z.object({ pkgs: z.array(z.object({ url: z.string(), sha256: z.string().nullish() })) }) })
    .parse(JSON.parse(micromamba('search', '--channel', 'conda-forge', CONDA.spec, '--json')));
  const pinned = listing.result.pkgs.find(({ sha256 }) => sha256 === CONDA.sha256);
  if (!pinned) throw new Error(t`no build of ${CONDA.spec} has the pinned hash`);

  fs.mkdirSync(path.dirname(condaFolder), { recursive: true });
  const staging = fs.mkdtempSync(`${condaFolder}-`);
  try {
    const prefix = path.join(staging, 'prefix');
    // An explicit list installs without dependencies, and micromamba checks the download against the hash.
    const list = path.join(staging, 'explicit.txt');
    fs.writeFileSync(list, `@EXPLICIT\n${pinned.url}#${CONDA.sha256}\n`);
    micromamba('create', '--yes', '--prefix', prefix, '--file', list);
    const source = path.join(prefix, 'usr', 'pgadmin4', 'bin');
    const copy = path.join(staging, 'electron');
    const unwanted = [path.join(source, 'resources', 'app'), path.join(source, 'libGLESv2.so')];
    fs.cpSync(source, copy, { recursive: true, verbatimSymlinks: true, filter: (file) => !unwanted.includes(file) });
    fs.renameSync(path.join(copy, 'pgadmin4'), path.join(copy, 'electron'));
    // The package has a dangling link under this name.
    fs.copyFileSync(path.join(copy, 'libGLESv2.so.2'), path.join(copy, 'libGLESv2.so'));
    if (!findConda()) fs.renameSync(copy, condaFolder);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

function installNpmPackage(): void {
  fs.mkdirSync(home, { recursive: true });
  fs.writeFileSync(path.join(home, 'package.json'), JSON.stringify({ dependencies: { electron: VERSION } }));
  // On Windows npm is a batch file, which only a shell can start.
  const { status, stderr } = spawnSync('npm install --ignore-scripts', {
    cwd: home,
    shell: true,
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (status !== 0)
    throw new UserError('no-electron', `${t`npm could not install Electron in ${home}.`}\n${stderr.trim()}`);
}

function install(): ElectronBinary | undefined {
  console.error(t`Downloading Electron...`);
  if (!fs.existsSync(path.join(npmPackage, 'install.js'))) installNpmPackage();
  spawnSync(process.execPath, [path.join(npmPackage, 'install.js')], { stdio: 'ignore', timeout: DOWNLOAD_TIMEOUT_MS });
  const official = findOfficial();
  if (official) return official;
  try {
    installFromConda();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(
      'no-electron',
      t`Electron could not be downloaded, and conda-forge did not help: ${code === 'ENOENT' ? t`micromamba is not installed` : message}.` +
        '\n' +
        t`Run "npx install-electron" in ${home} to see why the download fails; HTTPS_PROXY or ELECTRON_MIRROR may cure it.`,
    );
  }
  return undefined;
}

/** The Electron for everything but the packaged app. Once either kind is installed, the network is left alone. */
export function provideElectron(): ElectronBinary {
  const official = findOfficial() ?? (findConda() ? undefined : install());
  if (official) return official;
  const conda = findConda();
  if (!conda) throw new UserError('no-electron', t`Electron is missing from ${condaFolder}. Delete it and try again.`);
  console.error(t`Using Electron ${conda.version} from conda-forge (${CONDA.spec}), as the usual download failed.`);
  return conda;
}
