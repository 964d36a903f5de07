import { t } from '../../../protocol/i18n';
import { editedWithin, followRename, refuseToReplaceEdits } from '../../editor/documents';
import { filterTabs } from '../../editor/editor-layout';
import { fileOfTab, openFile, useEditors } from '../../editor/editors';
import { errorCode, request } from '../../ipc';
import { baseName, isWithin, joinPath, parentPath } from '../../paths';
import type { ExplorerAction, ExplorerEntry } from '../../shell/feature';
import { displayPath, workspaceFolder } from '../../shell/workspace';
import type { MenuAction } from '../../ui/context-menu';
import { ask, askForName } from '../../ui/dialogs';
import { refreshFolder, refreshTree, revealEntry, useTree } from './tree';

export const rootEntry = (): ExplorerEntry => ({ path: workspaceFolder(), isFolder: true });

/** A name may hold slashes, to make folders on the way. */
function pathFor(folder: string, name: string): string {
  if (name.split(/[\\/]/).some((part) => /^\.{0,2}$/.test(part))) {
    throw new Error(t`Enter a name such as kernel.cu or src/kernel.cu.`);
  }
  return joinPath(folder, name);
}

/** Creates inside the given folder, or beside the given file. */
export async function createEntry(
  kind: 'file' | 'folder',
  near = useTree.getState().selected ?? rootEntry(),
): Promise<void> {
  const folder = near.isFolder ? near.path : parentPath(near.path);
  const shown = displayPath(folder) || baseName(folder);
  const name = await askForName({
    title: kind === 'file' ? t`New file in ${shown}` : t`New folder in ${shown}`,
    action: t`Create`,
    submit: (typed) => request('files.create', { path: pathFor(folder, typed), kind }),
  });
  if (!name) return;
  const path = pathFor(folder, name);
  refreshTree();
  revealEntry({ path, isFolder: kind === 'folder' });
  if (kind === 'file') openFile(path);
}

export async function renameEntry({ path, isFolder }: ExplorerEntry): Promise<void> {
  await askForName({
    title: t`Rename ${baseName(path)}`,
    action: t`Rename`,
    initial: baseName(path),
    async submit(name) {
      const newPath = pathFor(parentPath(path), name);
      if (newPath === path) return;
      // Its file has been deleted, so the disk would not object.
      refuseToReplaceEdits(newPath);
      await request('files.rename', { path, newPath });
      await followRename(path, newPath);
      refreshTree();
      revealEntry({ path: newPath, isFolder });
    },
  });
}

export async function deleteEntry({ path }: ExplorerEntry): Promise<void> {
  const hasEdits = editedWithin(path) !== undefined;
  const confirmed = await ask({
    title: t`Delete ${baseName(path)}?`,
    message: hasEdits
      ? t`Unsaved edits will be lost. Only what was saved goes to the trash.`
      : t`You can restore it from the trash.`,
    choices: { trash: t`Move to Trash` },
    risky: hasEdits,
  });
  if (!confirmed) return;
  try {
    await request('files.delete', { path, permanently: false });
  } catch (error) {
    if (errorCode(error) !== 'no-trash') throw error;
    const insisted = await ask({
      title: t`Delete ${baseName(path)} permanently?`,
      message: t`It could not be moved to the trash. Deleting it cannot be undone.`,
      choices: { delete: t`Delete Permanently` },
      risky: true,
    });
    if (!insisted) return;
    await request('files.delete', { path, permanently: true });
  }
  useEditors.setState((layout) => filterTabs(layout, (tab) => !isWithin(path, fileOfTab(tab) ?? '')));
  useTree.setState({ selected: undefined });
  await refreshFolder(parentPath(path));
}

export function menuFor(entry: ExplorerEntry, extra: ExplorerAction[]): MenuAction[][] {
  const changes = [
    { title: t`Rename…`, hint: 'F2', run: () => renameEntry(entry) },
    { title: t`Delete`, hint: 'Del', run: () => deleteEntry(entry) },
  ];
  return [
    [
      { title: t`New File…`, run: () => createEntry('file', entry) },
      { title: t`New Folder…`, run: () => createEntry('folder', entry) },
    ],
    [
      { title: t`Copy Path`, run: () => navigator.clipboard.writeText(entry.path) },
      { title: t`Show in File Manager`, run: () => request('files.showInFileManager', { path: entry.path }) },
    ],
    entry.path === workspaceFolder() ? [] : changes,
    extra
      .filter((action) => action.appliesTo?.(entry) ?? true)
      .map(({ title, run }) => ({ title, run: () => run(entry) })),
  ];
}
