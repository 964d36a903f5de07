import { useId, useState, type HTMLAttributes, type KeyboardEvent, type MouseEvent } from 'react';
import { showContextMenu, type MenuAction } from '../../ui/context-menu';
import { attempt } from '../../ui/notifications';
import { handleListKey, VirtualList, type KeyActions } from '../../ui/virtual-list';

interface RowsProps<Row> {
  label: string;
  role: 'tree' | 'listbox';
  rows: Row[];
  /** By key. A click does what `click` does, or else Enter. */
  actionsOf: (row: Row) => KeyActions;
  menuOf?: (row: Row) => MenuAction[][];
  rowProps: (row: Row) => HTMLAttributes<HTMLDivElement>;
}

/** One of the debugger's lists. */
export function Rows<Row>({ label, role, rows, actionsOf, menuOf, rowProps }: RowsProps<Row>) {
  const id = useId();
  const [chosen, setChosen] = useState(-1);
  const index = Math.min(chosen, rows.length - 1);
  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows[index];
    handleListKey(event, { index, count: rows.length, select: setChosen, actions: row && actionsOf(row) });
  };
  const openMenu = (event: MouseEvent, at: number) => {
    const row = rows[at];
    event.stopPropagation();
    setChosen(at);
    if (row && menuOf) showContextMenu(event, menuOf(row));
  };
  return (
    <VirtualList
      id={id}
      role={role}
      aria-label={label}
      tabIndex={0}
      rows={rows}
      selectedIndex={index}
      onKeyDown={onKeyDown}

      rowProps={(row, at) => ({
        role: role === 'tree' ? 'treeitem' : 'option',
        onClick() {
          setChosen(at);
          const { click, Enter } = actionsOf(row);
          attempt(() => (click ?? Enter)?.());
        },
        onContextMenu: (event) => openMenu(event, at),
        ...rowProps(row),
      })}
    />
  );
}
