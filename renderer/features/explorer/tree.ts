import { create } from 'zustand';
import type { FolderListing } from '../../../protocol/files';
import { t } from '../../../protocol/i18n';
import { getActiveFile, useEditors } from '../../editor/editors';
import { errorCode, errorMessage, onEvent, request } from '../../ipc';
import { isWithin, joinPath, parentPath } from '../../paths';
import type { ExplorerEntry } from '../../shell/feature';
import { useExpandedFolders } from '../../shell/layout';
import { workspaceFolder } from '../../shell/workspace';
import { notify } from '../../ui/notifications';

const REFRESH_DELAY_MS = 150;

export interface TreeRow extends ExplorerEntry {
  name: string;
  depth: number;
}

interface TreeState {
  /** Only for folders that have been opened. */
  listings: Record<string, FolderListing | undefined>;
  selected?: ExplorerEntry;
  /** Why the open folder itself cannot be listed. */
  problem?: string;
}

export const useTree = create<TreeState>(() => ({ listings: {} }));

export function visibleRows(root: string, listings: TreeState['listings'], expanded: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  const visit = (folder: string, depth: number) => {
    const prefix = joinPath(folder, '');
    for (const name of listings[folder]?.folders ?? []) {
      rows.push({ path: prefix + name, name, depth, isFolder: true });
      if (expanded.has(prefix + name)) visit(prefix + name, depth + 1);
    }
    for (const name of listings[folder]?.files ?? []) rows.push({ path: prefix + name, name, depth, isFolder: false });
  };
  visit(root, 0);
  return rows;
}

export async function refreshFolder(path: string): Promise<void> {
  const isRoot = path === workspaceFolder();
  try {
    const listing = await request('files.list', { path });
    useTree.setState(({ listings }) => ({
      listings: { ...listings, [path]: listing },
      ...(isRoot && { problem: undefined }),
    }));
  } catch (error) {
    if (isRoot) return useTree.setState({ listings: {}, problem: errorMessage(error) });
    setExpanded(path, false);
    if (errorCode(error) !== 'not-found') notify('warning', t`Cannot list ${path}. ${errorMessage(error)}`);
  }
}

export function refreshTree(): void {
  for (const path of [workspaceFolder(), ...useExpandedFolders.getState().paths]) void refreshFolder(path);
}

export function setExpanded(path: string, expanded: boolean): void {
  const paths = new Set(useExpandedFolders.getState().paths);
  if (paths.has(path) === expanded) return;
  if (!paths.delete(path)) paths.add(path);
  useExpandedFolders.setState({ paths });
  if (expanded) void refreshFolder(path);
}

export function collapseAll(): void {
  useExpandedFolders.setState({ paths: new Set() });
}

/** Opens the folders above an entry and selects it. */
export function revealEntry(entry: ExplorerEntry): void {
  const root = workspaceFolder();
  if (!isWithin(root, entry.path) || entry.path === root) return;
  for (let folder = parentPath(entry.path); folder !== root; folder = parentPath(folder)) setExpanded(folder, true);
  useTree.setState({ selected: entry });
}

/** Keeps the tree in step with the disk and the active tab. */
export function trackTree(): void {
  const stale = new Set<string>();
  const refreshStale = () => {
    for (const path of stale) void refreshFolder(path);
    stale.clear();
  };
  onEvent('files.changed', (changes) => {
    const isShown = (folder: string) => folder === workspaceFolder() || useExpandedFolders.getState().paths.has(folder);
    for (const { path, type } of changes) {
      const folder = path === workspaceFolder() ? path : parentPath(path);
      if (type === 'update' || !isShown(folder)) continue;
      if (stale.size === 0) setTimeout(refreshStale, REFRESH_DELAY_MS);
      stale.add(folder);
    }
  });
  window.addEventListener('focus', refreshTree);
  refreshTree();

  let revealed: string | undefined;
  const revealActiveFile = () => {
    const path = getActiveFile();
    if (path && path !== revealed) revealEntry({ path, isFolder: false });
    revealed = path;
  };
  useEditors.subscribe(revealActiveFile);
  revealActiveFile();
}
