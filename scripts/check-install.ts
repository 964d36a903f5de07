/**
 * Installs Warpbench as its users do, and tries it. Each argument is one way:
 *   tarball    from `npm pack`
 *   git        the last commit, from a git URL
 *   deb        the deb that is installed
 *   FILE       the command of another package, such as an AppImage
 */
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../package.json';
import { hasDisplay, repositoryRoot, runScript, runWithDisplay } from './run-script';
import { tryInstalled } from './try-installed';

const STRAY_FILE = /\.(map|pdb|pyc|test\.[jt]s)$/;

const output = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' });
const npm = (words: string, cwd: string) => execSync(`npm ${words} --loglevel=error`, { cwd });
const filesIn = (folder: string) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });

function checkContents(files: string[], licences: string[]): void {
  assert.deepEqual(
    files.filter((file) => STRAY_FILE.test(file)),
    [],
    'files that should not be shipped',
  );
  const names = files.map((file) => path.basename(file));
  for (const name of [...licences, 'THIRD-PARTY-NOTICES.txt']) assert.ok(names.includes(name), `${name} is missing`);
}

function installWithNpm(source: string, folder: string): string {
  const prefix = path.join(folder, 'installed here');
  fs.mkdirSync(prefix);
  npm(`install --global --prefix "${prefix}" "${source}"`, folder);
  const command = path.join(prefix, 'bin', 'warpbench');
  const files = filesIn(path.join(fs.realpathSync(command), '..', '..'));
  checkContents(
    files.filter((file) => !file.startsWith('node_modules')),
    ['LICENSE'],
  );
  output('chmod', '-R', 'a+rX,a-w', prefix);
  return command;
}

function checkDeb(): string {
  const files = output('dpkg', '--listfiles', 'warpbench').trim().split('\n');
  checkContents(files, ['LICENSE.txt', 'LICENSE.electron.txt', 'LICENSES.chromium.html']);
  const depends = output('dpkg-query', '--show', '--showformat=${Depends}', 'warpbench');
  const binaries = files.filter((file) => /\/(warpbench-app|chrome[-_][a-z_]+|rg|[^/]+\.node)$/.test(file));
  const linked = output('readelf', '--dynamic', ...binaries).matchAll(/NEEDED.*\[(.+)\]/g);
  for (const library of new Set([...linked].map(([, name]) => name))) {
    if (files.some((file) => path.basename(file) === library)) continue;
    // Packages that were renamed with this ending still provide their old names.
    const owners = output('dpkg', '--search', `*/${library}`)
      .split('\n')
      .map((line) => line.replace(/(t64)?:.*/, ''));
    assert.ok(
      owners.some((owner) => depends.split(/[ ,|]+/).includes(owner)),
      `No dependency provides ${library}`,
    );
  }
  const glibcVersions = output('readelf', '--version-info', ...binaries).matchAll(/Name: GLIBC_2\.(\d+)/g);
  const newest = Math.max(...[...glibcVersions].map(([, minor]) => Number(minor)));
  assert.ok(newest <= Number(/libc6 \(>= 2\.(\d+)/.exec(depends)?.[1]), `A file needs glibc 2.${newest}`);
  return '/usr/bin/warpbench';
}

function commandOf(way: string, folder: string): string {
  if (way === 'git') return installWithNpm(`git+${pathToFileURL(repositoryRoot).href}`, folder);
  if (way === 'deb') return checkDeb();
  if (way !== 'tarball') return path.resolve(way);
  npm(`pack "${repositoryRoot}"`, folder);
  return installWithNpm(path.join(folder, `warpbench-${version}.tgz`), folder);
}

await runScript(async () => {
  const ways = process.argv.length > 2 ? process.argv.slice(2) : ['tarball', 'git'];
  if (!hasDisplay()) return runWithDisplay([...process.execArgv, import.meta.filename, ...ways]);
  assert.notEqual(process.getuid?.(), 0, 'Run this as a user other than root, for whom no folder is read-only.');
  for (const way of ways) {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'warpbench-install-')));
    await tryInstalled(commandOf(way, folder), path.join(folder, 'my work'));
    console.log(`${way}: passed`);
    if (process.platform !== 'win32') output('chmod', '-R', 'u+w', folder);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
  return 0;
});
