/** Makes the packages named, such as `deb`, for this system. With none named, it makes the app as a folder. */
import fs from 'node:fs/promises';
import path from 'node:path';
import { build, DIR_TARGET, Platform, type AfterPackContext } from 'electron-builder';
import { provideElectron } from '../cli/app/electron-binary';
import { prepareTerminalModule } from '../cli/app/terminal-module';
import { repositoryRoot, runScript } from './run-script';

const copyInto = (folder: string, from: string, name = path.basename(from)) =>
  fs.copyFile(path.resolve(repositoryRoot, from), path.join(folder, name));

async function afterPack(electronFolder: string, context: AfterPackContext): Promise<void> {
  const { appOutDir, electronPlatformName, packager } = context;
  const licences = electronPlatformName === 'darwin' ? packager.getResourcesDir(appOutDir) : appOutDir;
  await copyInto(licences, 'LICENSE', 'LICENSE.txt');
  await copyInto(licences, 'dist/THIRD-PARTY-NOTICES.txt');
  // On macOS electron-builder takes Electron.app alone, and these lie beside it.
  await copyInto(licences, path.join(electronFolder, 'LICENSE'), 'LICENSE.electron.txt');
  await copyInto(licences, path.join(electronFolder, 'LICENSES.chromium.html'));
  await fs.rm(path.join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
  if (electronPlatformName !== 'linux') return;
  // The desktop entry and the AppImage both start the file of this name, so it has to be the command.
  await fs.rename(path.join(appOutDir, 'warpbench'), path.join(appOutDir, 'warpbench-app'));
  await copyInto(appOutDir, 'packaging/linux/warpbench');
}

await runScript(async () => {
  const targets = process.argv.slice(2);
  const { folder, version, flags } = provideElectron();
  prepareTerminalModule();
  await build({
    projectDir: repositoryRoot,
    targets: Platform.current().createTarget(targets.length > 0 ? targets : DIR_TARGET),
    publish: 'never',
    config: {
      electronDist: folder,
      electronVersion: version,
      // The packaged app is started with no script to pass the flag, so it reads this instead.
      extraMetadata: { disableGpu: flags.includes('--disable-gpu') },
      afterPack: (context) => afterPack(folder, context),
    },
  });
  console.log(`The app is in ${path.join(repositoryRoot, 'release')}`);
  return 0;
});
