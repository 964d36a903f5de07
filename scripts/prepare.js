/**
 * npm's `prepare` step, which builds. It is JavaScript because it may run before anything is installed.
 *
 * For `npm install --global git+URL`, npm clones the repository and starts a second npm there to install the build
 * tools. That one inherits `--global`. So it installs no tools, and replaces the folder that the first is about to
 * unpack into with a link to the clone, which is then deleted (https://github.com/npm/cli/issues/3692). Both are put
 * right here.
 *
 * The first npm must not be unpacking dependencies into that folder meanwhile. It waits with them for a package that
 * bundles any, which is why package.json bundles one.
 */
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const { npm_config_global, npm_config_location, npm_package_name, _PACOTE_NO_PREPARE_ } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';
const isSecondNpm = Boolean(_PACOTE_NO_PREPARE_);

if (isGlobal && isSecondNpm) {
  const destination = path.join(execSync('npm root --global', { encoding: 'utf8' }).trim(), npm_package_name);
  if (fs.existsSync(destination) && fs.realpathSync(destination) === fs.realpathSync('.')) {
    fs.unlinkSync(destination);
    fs.mkdirSync(destination);
  }
  execSync('npm ci --global=false --location=project --include=dev --ignore-scripts', { stdio: 'inherit' });
}
execSync('npm run -s build', { stdio: 'inherit' });
