import { flushSync } from 'react-dom';
import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { showSidebarTab } from '../../shell/layout';
import { createEntry } from './actions';
import { Explorer, EXPLORER_LIST_ID, ExplorerButtons } from './explorer';
import { refreshTree, trackTree } from './tree';

function focusExplorer(): void {
  flushSync(() => showSidebarTab('explorer'));
  document.getElementById(EXPLORER_LIST_ID)?.focus();
}

export const explorerFeature: Feature = {
  start: trackTree,
  sidebarTabs: [{ id: 'explorer', title: t`Explorer`, component: Explorer, actions: ExplorerButtons }],
  commands: [
    {
      id: 'explorer.newFile',
      title: t`New File…`,
      shortcut: 'Mod+N',
      menu: { name: 'File', group: 0 },
      run: () => createEntry('file'),
    },
    {
      id: 'explorer.newFolder',
      title: t`New Folder…`,
      menu: { name: 'File', group: 0 },
      run: () => createEntry('folder'),
    },
    {
      id: 'explorer.focus',
      title: t`Show Explorer`,
      shortcut: 'Mod+Shift+E',
      menu: { name: 'View', group: 1 },
      run: focusExplorer,
    },
    { id: 'explorer.refresh', title: t`Refresh Explorer`, run: refreshTree },
  ],
};
