import path from 'node:path';
import { app, dialog } from 'electron';
import { TEMPLATES, thumbnailOf } from '../../core/project/templates';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import type { Handlers } from '../../protocol/request';
import type { workspaceRequests } from '../../protocol/workspace';
import { createTarget, existingRecentFolders, resolveTarget } from '../launch-target';
import type { WindowHost } from '../window-host';
import type { Workspace } from '../workspace';

export function workspaceHandlers(workspace: Workspace, host: WindowHost): Handlers<typeof workspaceRequests> {
  const { folder, userState, window } = workspace;
  return {
    'workspace.info': () => ({
      folder,
      trusted: workspace.trusted,
      theme: userState.current.theme,
      platform: process.platform,
      version: app.getVersion(),
      firstFiles: workspace.takeFirstFiles(),
    }),
    'workspace.setTrust': ({ trusted }) => workspace.setTrust(trusted),
    'workspace.recent': async () => (await existingRecentFolders(userState)).filter((recent) => recent !== folder),
    'workspace.openRecent': async (chosen) => {
      if (!userState.current.recentFolders.includes(chosen.folder)) {
        throw new UserError('outside-folder', t`That is not a recent project. Use File > Open Folder.`);
      }
      await host.open(await resolveTarget(chosen.folder));
    },
    'workspace.chooseFolder': async () => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: path.dirname(folder),
        properties: ['openDirectory', 'createDirectory'],
      });
      if (filePaths[0]) await host.open(await resolveTarget(filePaths[0]));
    },
    'workspace.templates': () =>
      Promise.all(TEMPLATES.map(async (template) => ({ ...template, thumbnail: await thumbnailOf(template.name) }))),
    'workspace.newProject': async ({ template }) => {
      const { filePath } = await dialog.showSaveDialog(window, {
        title: t`Name the new project folder`,
        buttonLabel: t`Create`,
        defaultPath: path.join(app.getPath('home'), path.basename(template)),
        properties: ['createDirectory'],
      });
      if (filePath) await host.open(await createTarget(template, filePath, userState));
    },
  };
}
