import { t } from '../../../protocol/i18n';
import type { EditAction, MenuName } from '../../../protocol/window';
import { useActiveEditor } from '../../editor/editors';
import { request } from '../../ipc';
import type { Command } from '../../shell/feature';

export function runEditorAction(actionId: string): void {
  const { editor } = useActiveEditor.getState();
  editor?.focus();
  editor?.trigger('command', actionId, null);
}

/** Monaco keeps its own history and selection. The clipboard, and every other control, go through Chromium. */
const BASIC_EDITS: [action: EditAction, title: string, shortcut: string, group: number, monacoAction?: string][] = [
  ['undo', t`Undo`, 'Mod+Z', 0, 'undo'],
  ['redo', t`Redo`, 'Mod+Shift+Z', 0, 'redo'],
  ['cut', t`Cut`, 'Mod+X', 1],
  ['copy', t`Copy`, 'Mod+C', 1],
  ['paste', t`Paste`, 'Mod+V', 1],
  ['selectAll', t`Select All`, 'Mod+A', 1, 'editor.action.selectAll'],
];

const EDITOR_ACTIONS: [actionId: string, title: string, menu: MenuName, group: number, shortcut?: string][] = [
  ['actions.find', t`Find`, 'Edit', 2, 'Mod+F'],
  ['editor.action.startFindReplaceAction', t`Replace`, 'Edit', 2, 'Ctrl+H'],
  ['editor.action.commentLine', t`Toggle Line Comment`, 'Edit', 4, 'Mod+/'],
  ['editor.foldAll', t`Fold All`, 'Edit', 4],
  ['editor.unfoldAll', t`Unfold All`, 'Edit', 4],
  ['editor.action.gotoLine', t`Go to Line…`, 'Go', 0, 'Ctrl+G'],
  ['editor.action.jumpToBracket', t`Go to Bracket`, 'Go', 0, 'Mod+Shift+\\'],
  ['editor.action.showHover', t`Show Hover`, 'Go', 3],
  ['codelens.showLensesInCurrentLine', t`Choose from the Links Above This Line…`, 'Go', 3],
  ['editor.action.toggleTabFocusMode', t`Toggle Tab Key Moves Focus`, 'Edit', 4],
];

export const editCommands: Command[] = [
  ...BASIC_EDITS.map(([action, title, shortcut, group, monacoAction]): Command => ({
    id: `edit.${action}`,
    title,
    shortcut,
    nativeShortcut: true,
    menu: { name: 'Edit', group },
    run() {
      const inEditor = document.activeElement?.matches('.monaco-editor .inputarea');
      return monacoAction && inEditor ? runEditorAction(monacoAction) : request('window.edit', action);
    },
  })),
  ...EDITOR_ACTIONS.map(([id, title, name, group, shortcut]): Command => ({
    id,
    title,
    shortcut,
    nativeShortcut: true,
    menu: { name, group },
    enabled: () => useActiveEditor.getState().editor !== undefined,
    run: () => runEditorAction(id),
  })),
];
