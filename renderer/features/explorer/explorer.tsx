import { useMemo, type KeyboardEvent, type MouseEvent } from 'react';
import { t } from '../../../protocol/i18n';
import { openFile } from '../../editor/editors';
import { parentPath } from '../../paths';
import { useParts, type ExplorerEntry } from '../../shell/feature';
import { useExpandedFolders } from '../../shell/layout';
import { workspaceFolder } from '../../shell/workspace';
import { showContextMenu } from '../../ui/context-menu';
import { Button, EmptyState, Icon, IconButton } from '../../ui/controls';
import { FileIcon } from '../../ui/file-icon';
import { attempt } from '../../ui/notifications';
import { handleListKey, VirtualList, type KeyActions } from '../../ui/virtual-list';
import { createEntry, deleteEntry, menuFor, renameEntry, rootEntry } from './actions';
import { collapseAll, refreshTree, setExpanded, useTree, visibleRows, type TreeRow } from './tree';

export const EXPLORER_LIST_ID = 'explorer-tree';
const INDENT_PIXELS = 14;

const select = (selected?: ExplorerEntry) => selected && useTree.setState({ selected });

export function ExplorerButtons() {
  return (
    <>
      <IconButton icon="new-file" label={t`New File`} onPress={() => attempt(() => createEntry('file'))} />
      <IconButton icon="new-folder" label={t`New Folder`} onPress={() => attempt(() => createEntry('folder'))} />
      <IconButton icon="collapse-all" label={t`Collapse Folders`} onPress={collapseAll} />
    </>
  );
}

export function Explorer() {
  const { listings, selected, problem } = useTree();
  const { paths: expanded } = useExpandedFolders();
  const { explorerActions } = useParts();
  const rows = useMemo(() => visibleRows(workspaceFolder(), listings, expanded), [listings, expanded]);
  const index = useMemo(() => rows.findIndex(({ path }) => path === selected?.path), [rows, selected]);

  if (problem) {
    return (
      <EmptyState icon="warning" title={t`Cannot read this folder`}>
        <p>{t`${problem} Open another from the File menu.`}</p>
        <Button onPress={refreshTree}>{t`Try Again`}</Button>
      </EmptyState>
    );
  }
  if (listings[workspaceFolder()] && rows.length === 0) {
    return (
      <EmptyState icon="folder" title={t`This folder is empty`}>
        <Button onPress={() => attempt(() => createEntry('file', rootEntry()))}>{t`New File…`}</Button>
      </EmptyState>
    );
  }

  const activate = (row: TreeRow, focus: boolean) => {
    select(row);
    if (row.isFolder) setExpanded(row.path, !expanded.has(row.path));
    else openFile(row.path, undefined, { focus });
  };
  const openMenu = (event: MouseEvent, entry: ExplorerEntry) => {
    event.stopPropagation();
    select(entry);
    showContextMenu(event, menuFor(entry, explorerActions));
  };
  const rowActions = (row: TreeRow): KeyActions => ({
    Enter: () => activate(row, true),
    ' ': () => activate(row, false),
    F2: () => renameEntry(row),
    Delete: () => deleteEntry(row),
    ArrowRight: () => row.isFolder && (expanded.has(row.path) ? select(rows[index + 1]) : setExpanded(row.path, true)),
    ArrowLeft: () =>
      expanded.has(row.path)
        ? setExpanded(row.path, false)
        : select(rows.find(({ path }) => path === parentPath(row.path))),
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rows[index];
    handleListKey(event, {
      index,
      count: rows.length,
      select: (next) => select(rows[next]),
      actions: row && rowActions(row),
    });
    if (event.defaultPrevented || event.key.length > 1) return;
    const begins = ({ name }: TreeRow) => name.toLowerCase().startsWith(event.key.toLowerCase());
    select(rows.slice(index + 1).find(begins) ?? rows.find(begins));
  };
  return (
    <VirtualList
      id={EXPLORER_LIST_ID}
      role="tree"
      aria-label={t`Files`}
      tabIndex={0}
      rows={rows}
      selectedIndex={index}
      onKeyDown={onKeyDown}
      onClick={(event) => event.target === event.currentTarget && select(rootEntry())}
      // The Menu key sends this event too, with no right button.
      onContextMenu={(event) => openMenu(event, (event.button === 2 ? undefined : rows[index]) ?? rootEntry())}
      rowProps={(row) => ({
        role: 'treeitem',
        'aria-level': row.depth + 1,
        'aria-expanded': row.isFolder ? expanded.has(row.path) : undefined,
        style: { paddingLeft: 11 + row.depth * INDENT_PIXELS },
        onClick: (event) => activate(row, event.detail > 1),
        onContextMenu: (event) => openMenu(event, row),
        children: (
          <>
            {row.isFolder ? (
              <Icon name={expanded.has(row.path) ? 'chevron-down' : 'chevron-right'} className="muted" />
            ) : (
              <FileIcon path={row.name} />
            )}
            <span className="truncate">{row.name}</span>
          </>
        ),
      })}
    />
  );
}
