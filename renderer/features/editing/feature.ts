import { t } from '../../../protocol/i18n';
import { getDocument } from '../../editor/documents';
import {
  activeGroup,
  activeTab,
  isSameTab,
  MAX_GROUPS,
  moveTab,
  showTab,
  splitGroup,
} from '../../editor/editor-layout';
import { changeEditors, getActiveFile, useEditors } from '../../editor/editors';
import { closeTabs, saveAll, saveDocument, saveDocumentAs } from '../../editor/saving';
import type { TextDocument } from '../../editor/text-document';
import type { Command, Feature } from '../../shell/feature';
import { editCommands } from './edit-commands';
import { EditorStatus } from './editor-status';
import { changeLineEnds, reopenWithEncoding, saveWithEncoding } from './formats';

/** The part of a command that makes it act on the active text file. */
function onDocument(action: (document: TextDocument) => unknown): Pick<Command, 'enabled' | 'run'> {
  return {
    enabled: () => getDocument(getActiveFile()) !== undefined,
    run() {
      const document = getDocument(getActiveFile());
      return document && action(document);
    },
  };
}

/** Rewriting an unchanged file would only make the next build do more. */
function saveIfNeeded(document: TextDocument): unknown {
  return (document.dirty || document.state.getState().disk === 'deleted') && saveDocument(document);
}

function closeActiveTab(): unknown {
  const layout = useEditors.getState();
  const active = activeTab(layout);
  return active && closeTabs((tab, { id }) => id === layout.activeGroupId && isSameTab(tab, active));
}

function stepTab(step: number): void {
  changeEditors((layout) => {
    const group = activeGroup(layout);
    const tab = group?.tabs.at((group.activeIndex + step) % group.tabs.length);
    return tab ? showTab(layout, tab) : layout;
  });
}

function shiftTab(step: number): void {
  changeEditors((layout) => {
    const [group, tab] = [activeGroup(layout), activeTab(layout)];
    return group && tab ? moveTab(layout, tab, group.id, group.id, Math.max(0, group.activeIndex + step)) : layout;
  });
}

const FOCUS_TITLES = [
  t`Focus Editor Group 1`,
  t`Focus Editor Group 2`,
  t`Focus Editor Group 3`,
  t`Focus Editor Group 4`,
];

const focusGroupCommands = FOCUS_TITLES.slice(0, MAX_GROUPS).map((title, index): Command => ({
  id: `editor.focusGroup${index + 1}`,
  title,
  shortcut: `Mod+${index + 1}`,
  enabled: () => index < useEditors.getState().groups.length,
  run: () =>
    changeEditors((layout) => ({ ...layout, activeGroupId: layout.groups[index]?.id ?? layout.activeGroupId })),
}));

export const editingFeature: Feature = {
  statusItems: [{ side: 'right', component: EditorStatus }],
  commands: [
    {
      id: 'file.save',
      title: t`Save`,
      shortcut: 'Mod+S',
      menu: { name: 'File', group: 2 },
      ...onDocument(saveIfNeeded),
    },
    { id: 'file.saveAs', title: t`Save As…`, menu: { name: 'File', group: 2 }, ...onDocument(saveDocumentAs) },
    { id: 'file.saveAll', title: t`Save All`, shortcut: 'Mod+Shift+S', menu: { name: 'File', group: 2 }, run: saveAll },
    {
      id: 'file.revert',
      title: t`Revert File`,
      menu: { name: 'File', group: 3 },
      ...onDocument((document) => document.reload()),
    },
    {
      id: 'file.reopenWithEncoding',
      title: t`Reopen with Encoding…`,
      menu: { name: 'File', group: 3 },
      ...onDocument(reopenWithEncoding),
    },
    {
      id: 'file.saveWithEncoding',
      title: t`Save with Encoding…`,
      menu: { name: 'File', group: 3 },
      ...onDocument(saveWithEncoding),
    },
    { id: 'file.changeLineEnds', title: t`Change Line Ends…`, ...onDocument(changeLineEnds) },
    {
      id: 'editor.close',
      title: t`Close Tab`,
      shortcut: ['Mod+W', 'Ctrl+F4'],
      menu: { name: 'File', group: 8 },
      run: closeActiveTab,
    },
    {
      id: 'editor.closeAll',
      title: t`Close All Tabs`,
      menu: { name: 'File', group: 8 },
      run: () => closeTabs(() => true),
    },
    {
      id: 'editor.split',
      title: t`Split Editor`,
      shortcut: 'Mod+\\',
      menu: { name: 'View', group: 5 },
      run: () => changeEditors(splitGroup),
    },
    {
      id: 'editor.next',
      title: t`Next Tab`,
      shortcut: ['Ctrl+Tab', 'Ctrl+PageDown'],
      menu: { name: 'Go', group: 1 },
      run: () => stepTab(1),
    },
    {
      id: 'editor.previous',
      title: t`Previous Tab`,
      shortcut: ['Ctrl+Shift+Tab', 'Ctrl+PageUp'],
      menu: { name: 'Go', group: 1 },
      run: () => stepTab(-1),
    },
    { id: 'editor.moveLeft', title: t`Move Tab Left`, shortcut: 'Ctrl+Shift+PageUp', run: () => shiftTab(-1) },
    { id: 'editor.moveRight', title: t`Move Tab Right`, shortcut: 'Ctrl+Shift+PageDown', run: () => shiftTab(1) },
    ...focusGroupCommands,
    ...editCommands,
  ],
};
