import { t } from '../../../protocol/i18n';
import { getActiveFile, openFile, useEditors } from '../../editor/editors';
import { onEvent, request } from '../../ipc';
import { baseName } from '../../paths';
import type { Feature } from '../../shell/feature';
import { prepareToLeave } from '../../shell/session';
import { ensureTrusted, useWorkspace, workspaceFolder } from '../../shell/workspace';
import { notify } from '../../ui/notifications';
import { pickFrom } from '../../ui/quick-pick';
import { revokeTrust, TrustBanner, TrustStatus } from './trust';

async function openRecent(): Promise<void> {
  const folders = await request('workspace.recent');
  if (folders.length === 0) return notify('info', t`There are no other recent projects. Use File > Open Folder.`);
  const items = folders.map((folder) => ({ label: baseName(folder), detail: folder, value: folder }));
  const folder = await pickFrom(t`Open a recent project`, items);
  if (folder && (await prepareToLeave())) await request('workspace.openRecent', { folder });
}

function showTitle(): void {
  const names = [getActiveFile(), workspaceFolder()].flatMap((path) => (path ? baseName(path) : []));
  document.title = [...names, 'Warpbench'].join(' - ');
}

export const workspaceFeature: Feature = {
  banners: [TrustBanner],
  statusItems: [{ side: 'left', component: TrustStatus }],
  start() {
    showTitle();
    useEditors.subscribe(showTitle);
    onEvent('workspace.openFile', ({ path }) => openFile(path));
    onEvent('window.warning', ({ message }) => notify('warning', message));
  },
  commands: [
    {
      id: 'workspace.openFile',
      title: t`Open File…`,
      shortcut: 'Mod+O',
      menu: { name: 'File', group: 1 },
      run: async () => (await request('files.chooseToOpen')).forEach((path) => openFile(path)),
    },
    {
      id: 'workspace.openFolder',
      title: t`Open Folder…`,
      shortcut: 'Mod+Shift+O',
      menu: { name: 'File', group: 1 },
      run: async () => (await prepareToLeave()) && request('workspace.chooseFolder'),
    },
    {
      id: 'workspace.openRecent',
      title: t`Open Recent…`,
      shortcut: 'Mod+R',
      menu: { name: 'File', group: 1 },
      run: openRecent,
    },
    {
      id: 'workspace.trust',
      title: t`Trust Folder…`,
      enabled: () => !useWorkspace.getState().trusted,
      run: ensureTrusted,
    },
    {
      id: 'workspace.restrict',
      title: t`Restrict Folder…`,
      enabled: () => useWorkspace.getState().trusted,
      run: revokeTrust,
    },
    {
      id: 'window.quit',
      title: t`Quit`,
      shortcut: 'Mod+Q',
      menu: { name: 'File', group: 9 },
      run: () => request('window.quit'),
    },
  ],
};
