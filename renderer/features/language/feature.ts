import { flushSync } from 'react-dom';
import { t } from '../../../protocol/i18n';
import type { MenuName } from '../../../protocol/window';
import { useActiveEditor } from '../../editor/editors';
import type { Command, Feature } from '../../shell/feature';
import { showSidebarTab } from '../../shell/layout';
import { useWorkspace } from '../../shell/workspace';
import { runEditorAction } from '../editing/edit-commands';
import { connect, hasLanguageFeatures, isServerReady } from './client';
import { connectJumps } from './navigation';
import { OUTLINE_LIST_ID, OUTLINE_TAB, OutlineView } from './outline-view';
import { registerProviders } from './providers';
import { announceServerTrouble, restartServer, ServerStatusItem } from './server-status';

const EDITOR_ACTIONS: [action: string, title: string, menu: MenuName, shortcut?: string][] = [
  ['quickOutline', t`Go to Symbol…`, 'Go', 'Mod+T'],
  ['revealDefinition', t`Go to Definition`, 'Go', 'F12'],
  ['peekDefinition', t`Peek Definition`, 'Go', 'Alt+F12'],
  ['goToReferences', t`Find References`, 'Go', 'Shift+F12'],
  ['triggerSuggest', t`Complete Word`, 'Edit', 'Ctrl+Space'],
  ['rename', t`Rename Symbol`, 'Edit', 'F2'],
  ['formatDocument', t`Format Document`, 'Edit', 'Alt+Shift+F'],
  ['formatSelection', t`Format Selection`, 'Edit'],
];

/** These work without clangd. */
const BUILT_IN = ['quickOutline', 'triggerSuggest'];

/** Monaco knows these keys, and when they apply: F2 in the explorer renames a file. */
const MONACO_KEYS = ['F12', 'Shift+F12', 'Ctrl+Space', 'F2'];

const editorCommands = EDITOR_ACTIONS.map(([action, title, name, shortcut]): Command => {
  const id = `editor.action.${action}`;
  return {
    id,
    title,
    shortcut,
    nativeShortcut: MONACO_KEYS.includes(shortcut ?? ''),
    menu: { name, group: 6 },
    enabled: () =>
      hasLanguageFeatures(useActiveEditor.getState().editor?.getModel()) &&
      (isServerReady() || BUILT_IN.includes(action)),
    run: () => runEditorAction(id),
  };
});

function showOutline(): void {
  flushSync(() => showSidebarTab(OUTLINE_TAB));
  // The list is not there until the symbols are.
  const tab = document.querySelector<HTMLElement>(`.dock.sidebar [data-key=${OUTLINE_TAB}]`);
  (document.getElementById(OUTLINE_LIST_ID) ?? tab)?.focus();
}

export const languageFeature: Feature = {
  start() {
    registerProviders();
    connectJumps();
    announceServerTrouble();
    connect();
  },
  sidebarTabs: [{ id: OUTLINE_TAB, title: t`Outline`, component: OutlineView }],
  statusItems: [{ side: 'right', component: ServerStatusItem }],
  commands: [
    ...editorCommands,
    { id: 'outline.show', title: t`Show Outline`, menu: { name: 'View', group: 1 }, run: showOutline },
    {
      id: 'language.restart',
      title: t`Restart clangd`,
      enabled: () => useWorkspace.getState().trusted,
      run: restartServer,
    },
  ],
};
