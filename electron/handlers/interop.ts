import path from 'node:path';
import { dialog } from 'electron';
import { readSheets } from '../../core/build/prepare';
import { usesCMake } from '../../core/interop/cmake/detect';
import { exportCMake } from '../../core/interop/cmake/export';
import { listTargets } from '../../core/interop/cmake/open';
import { filteredFiles } from '../../core/interop/filters';
import { planImport, writeImport, type ImportRequest } from '../../core/interop/visual-studio/import';
import { isInside } from '../../core/paths';
import { configure } from '../../core/project/configured';
import { loadProject, locateProject } from '../../core/project/project';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import { VISUAL_STUDIO_EXTENSIONS, type interopRequests } from '../../protocol/interop';
import type { Handlers } from '../../protocol/request';
import { resolveTarget } from '../launch-target';
import type { ProjectContext } from '../project-context';
import type { WindowHost } from '../window-host';
import type { Workspace } from '../workspace';

export function interopHandlers(
  workspace: Workspace,
  projects: ProjectContext,
  host: WindowHost,
): Handlers<typeof interopRequests> {
  const { access, folder, window } = workspace;
  /** What the user has picked in a dialog, which may be anywhere. */
  const picked = new Set<string>();

  async function pick(options: Electron.OpenDialogOptions): Promise<string | null> {
    const [chosen = null] = (await dialog.showOpenDialog(window, { defaultPath: folder, ...options })).filePaths;
    if (chosen) picked.add(chosen);
    return chosen;
  }

  const checked = async (file: string) => (picked.has(file) ? file : access.check(file));
  const plan = async ({ file, sdk }: ImportRequest) =>
    planImport({ file: await checked(file), sdk: sdk && (await checked(sdk)) });

  return {
    'import.chooseFile': () =>
      pick({
        title: t`Import from Visual Studio`,
        filters: [{ name: 'Visual Studio', extensions: VISUAL_STUDIO_EXTENSIONS }],
      }),
    'import.chooseSdk': () => pick({ title: t`Choose the SDK's folder`, properties: ['openDirectory'] }),
    'import.preview': async (request) => {
      const { output, files, needsSdk, diagnostics } = await plan(request);
      return { output, files, needsSdk, diagnostics };
    },
    'import.write': async (request) => {
      const planned = await plan(request);
      await writeImport(planned);
      if (isInside(folder, planned.output)) workspace.openFile(planned.output);
      else await host.open(await resolveTarget(planned.output));
    },
    'import.filters': async ({ activeFile }) => {
      const project = await loadProject(await locateProject(await projects.folderFor(activeFile)));
      return filteredFiles(project, configure(project, {}));
    },
    'cmake.export': async ({ activeFile: preferred }) => {
      const [toolchain, target] = await Promise.all([projects.toolchain(), projects.folderFor(preferred)]);
      const { output, diagnostics } = await exportCMake({ target, preferred, toolchain });
      return { output, diagnostics };
    },
    'cmake.targets': async ({ activeFile, configuration }) => {
      const [toolchain, target] = await Promise.all([projects.toolchain(), projects.folderFor(activeFile)]);
      const request = { target, configuration, toolchain };
      const read = await readSheets(request);
      if (usesCMake(read.project, read.configured.settings)) return listTargets(request, read, workspace.signal);
      throw new UserError('usage', t`${path.basename(target)} is not built with CMake.`, {
        fix: t`Open a folder that has a CMakeLists.txt, or set Build System in the properties.`,
      });
    },
  };
}
