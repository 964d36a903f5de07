import { languageVariable } from '../core/locale/locale';
import { installedPath } from '../core/paths';
import { inheritedEnvironment } from '../core/toolchain/environment';

/** How to run Warpbench's command line with the app's own executable as Node. */
export function ownCommand(...args: string[]) {
  return {
    program: process.execPath,
    args: [installedPath('dist', 'cli.cjs'), ...args],
    environment: { ...inheritedEnvironment(), ...languageVariable(), ELECTRON_RUN_AS_NODE: '1' },
  };
}
