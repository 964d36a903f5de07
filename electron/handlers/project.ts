import { existsSync } from 'node:fs';
import path from 'node:path';
import { dialog } from 'electron';
import pLimit from 'p-limit';
import { commandLines } from '../../core/build/command-lines';
import { prepareBuild } from '../../core/build/prepare';
import { posixPath } from '../../core/paths';
import { formatCommand } from '../../core/process/quoting';
import { escapeMacros } from '../../core/project/macros';
import { configurationNames, loadProject, locateProject } from '../../core/project/project';
import { editProperty, readPropertyPage } from '../../core/project/property-page';
import { EMPTY_SHEET_TEXT } from '../../core/project/sheet-document';
import { writeNewFile } from '../../core/text/text-file';
import { UserError } from '../../core/user-error';
import { parseDeviceChoice, STANDARD_CONFIGURATIONS } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import type { projectRequests, Subject } from '../../protocol/project';
import type { Handlers } from '../../protocol/request';
import type { ProjectContext } from '../project-context';
import type { Workspace } from '../workspace';

/** For all windows, since one on a folder and one on its parent share a project. */
const inTurn = pLimit(1);

export function projectHandlers(workspace: Workspace, projects: ProjectContext): Handlers<typeof projectRequests> {
  const { access, window } = workspace;

  /** A trusted project's sheets may be anywhere. An untrusted one could name any file as its sheet. */
  async function check<Address extends Subject>(address: Address, { writes = false } = {}): Promise<Address> {
    const folder = await access.check(address.folder);
    if (writes && !(workspace.trusted && address.sheet))
      await access.check(address.sheet ?? (await locateProject(folder)).file);
    return { ...address, folder };
  }

  function allowSheet(file: string | undefined): void {
    if (file === undefined || !workspace.trusted) return;
    access.allow(file);
    workspace.watcher.poll(file);
  }

  async function chooseSheet(folder: string, create: boolean): Promise<string | undefined> {
    const filters = [{ name: t`Property sheets`, extensions: ['json'] }];
    if (!create) return (await dialog.showOpenDialog(window, { defaultPath: folder, filters })).filePaths[0];
    const { filePath } = await dialog.showSaveDialog(window, {
      defaultPath: path.join(folder, 'common.sheet.json'),
      filters,
    });
    if (filePath && !existsSync(filePath)) await writeNewFile(filePath, EMPTY_SHEET_TEXT);
    return filePath || undefined;
  }

  return {
    'project.locate': async ({ file }) => {
      const folder = await projects.folderFor(file);
      const project = await locateProject(folder)
        .then(loadProject)
        .catch(() => undefined);
      return { folder, configurations: project ? configurationNames(project) : STANDARD_CONFIGURATIONS };
    },
    'properties.read': (address) =>
      inTurn(async () => {
        const page = await readPropertyPage(await check(address)).catch((error: unknown) => {
          if (error instanceof UserError) allowSheet(error.details.file);
          throw error;
        });
        page.sheets.forEach(allowSheet);
        return page;
      }),
    'properties.edit': ({ edit, ...address }) =>
      inTurn(async () => editProperty(await check(address, { writes: true }), edit)),
    'properties.addSheet': async ({ create, ...subject }) => {
      const address = { ...(await check(subject, { writes: true })), source: undefined, configuration: null };
      const chosen = await chooseSheet(address.folder, create);
      if (!chosen) return null;
      await inTurn(async () => {
        const { file, ownSheets } = await readPropertyPage(address);
        const written = escapeMacros(posixPath(path.relative(path.dirname(file), chosen)));
        await editProperty(address, { keyPath: ['sheets'], value: [...new Set([...ownSheets, written])] });
      });
      return chosen;
    },
    'properties.commands': async (asked) => {
      const { folder, source, configuration, device, activeFile } = await check(asked);
      workspace.requireTrust();
      const toolchain = parseDeviceChoice(device).host ? undefined : await projects.toolchain();
      const preferred = source ?? activeFile;
      const { steps, workDir, context } = await prepareBuild({
        target: folder,
        configuration,
        device,
        preferred,
        toolchain,
      });
      const { platform } = context.toolchain;
      const compiles = steps.filter(({ unit }) => unit);
      const typical = compiles.find(({ unit }) => unit?.language === 'cuda') ?? compiles[0];
      const shown = steps.filter(({ unit, shared }) =>
        source === undefined ? (unit ? unit === typical?.unit : !shared) : unit?.source === source,
      );
      return {
        workingDirectory: workDir,
        changeFolder: formatCommand({ program: 'pushd', args: [workDir] }, platform),
        steps: shown.map((step) => ({ label: step.label, lines: commandLines(step, platform) })),
      };
    },
  };
}
