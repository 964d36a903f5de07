import { useMemo, useState, type KeyboardEvent } from 'react';
import { t } from '../../../protocol/i18n';
import type { SearchMatch } from '../../../protocol/search';
import { openFile } from '../../editor/editors';
import { baseName, parentPath } from '../../paths';
import { displayPath } from '../../shell/workspace';
import { Badge } from '../../ui/controls';
import { FileIcon } from '../../ui/file-icon';
import { handleListKey, VirtualList } from '../../ui/virtual-list';

export const RESULTS_LIST_ID = 'search-results';

/** A file's heading, which has a count, or one match. Both lead somewhere. */
interface Row {
  match: SearchMatch;
  count?: number;
}

function toRows(matches: SearchMatch[]): Row[] {
  const byFile = new Map<string, SearchMatch[]>();
  for (const match of matches) {
    if (byFile.get(match.path)?.push(match) === undefined) byFile.set(match.path, [match]);
  }
  return [...byFile.keys()].sort().flatMap((path) => {
    const found = byFile.get(path) ?? [];
    return found.flatMap((match, index) => (index === 0 ? [{ match, count: found.length }, { match }] : [{ match }]));
  });
}

function RowContent({ match, count }: Row) {
  if (count === undefined) {
    return (
      <>
        <span className="search-line">{match.line}</span>
        <span className="truncate">
          {match.before}
          <mark>{match.text}</mark>
          {match.after}
        </span>
      </>
    );
  }
  return (
    <>
      <FileIcon path={match.path} />
      <span className="truncate">{baseName(match.path)}</span>
      <span className="truncate search-folder">{displayPath(parentPath(match.path))}</span>
      <Badge>{count}</Badge>
    </>
  );
}

export function Results({ matches }: { matches: SearchMatch[] }) {
  const rows = useMemo(() => toRows(matches), [matches]);
  const [selected, setSelected] = useState(-1);
  const open = (index: number, focus: boolean) => {
    const match = rows[index]?.match;
    if (!match) return;
    setSelected(index);
    openFile(match.path, { line: match.line, column: match.column, length: match.text.length }, { focus });
  };
  const onKeyDown = (event: KeyboardEvent) =>
    handleListKey(event, {
      index: selected,
      count: rows.length,
      select: setSelected,
      actions: { Enter: () => open(selected, true), ' ': () => open(selected, false) },
    });
  return (
    <VirtualList
      id={RESULTS_LIST_ID}
      role="tree"
      aria-label={t`Search results`}
      tabIndex={0}
      rows={rows}
      selectedIndex={selected}
      onKeyDown={onKeyDown}
      onFocus={({ target }) => target.matches(':focus-visible') && setSelected(Math.max(selected, 1))}
      rowProps={(row, index) => ({
        role: 'treeitem',
        'aria-level': row.count === undefined ? 2 : 1,
        onClick: (event) => open(index, event.detail > 1),
        children: <RowContent {...row} />,
      })}
    />
  );
}
