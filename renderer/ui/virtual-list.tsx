import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type HTMLAttributes, type KeyboardEvent } from 'react';
import { clamp } from '../../protocol/clamp';
import { attempt } from './notifications';

const PAGE_ROWS = 15;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS };
const JUMPS: Record<string, number> = { Home: -Infinity, End: Infinity };

/** The row that a navigation key leads to, or undefined for any other key. */
export function rowAfterKey(event: KeyboardEvent, index: number, count: number): number | undefined {
  const step = STEPS[event.key] ?? (event.target instanceof HTMLInputElement ? undefined : JUMPS[event.key]);
  if (step === undefined) return undefined;
  event.preventDefault();
  return clamp(index + step, 0, count - 1);
}

export type KeyActions = Record<string, (() => unknown) | undefined>;

/** Does the selected row's action for the key, or else moves the selection. */
export function handleListKey(
  event: KeyboardEvent,
  {
    index,
    count,
    select,
    actions,
  }: { index: number; count: number; select: (index: number) => void; actions?: KeyActions },
): void {
  const action = actions?.[event.key];
  if (action) {
    event.preventDefault();
    return attempt(action);
  }
  const next = rowAfterKey(event, index, count);
  if (next !== undefined) select(next);
}

interface VirtualListProps<Row> extends HTMLAttributes<HTMLDivElement> {
  id: string;
  rows: readonly Row[];
  rowHeight?: number;
  /** Highlighted and kept in view; -1 for none. */
  selectedIndex: number;
  /** The attributes of a row's element, its children included. */
  rowProps: (row: Row, index: number) => HTMLAttributes<HTMLDivElement>;
}

/** Draws only the rows in view. Focus stays on the list, because a row may be scrolled out of existence. */
export function VirtualList<Row>({ rows, rowHeight = 22, selectedIndex, rowProps, ...props }: VirtualListProps<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- The rule concerns React Compiler, which is not used.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useEffect(() => {
    if (selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex);
  }, [selectedIndex, virtualizer]);
  return (
    <div
      ref={scroller}
      className="list"
      aria-activedescendant={selectedIndex < 0 ? undefined : `${props.id}-${selectedIndex}`}
      // The Menu key sends this event to the list, which has the focus.
      onContextMenu={({ target, currentTarget, button }) => {
        const row = document.getElementById(`${props.id}-${selectedIndex}`);
        if (target !== currentTarget || button === 2 || !row) return;
        const { left, bottom } = row.getBoundingClientRect();
        row.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, clientX: left + rowHeight, clientY: bottom }));
      }}
      {...props}
    >
      <div role="presentation" style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          if (row === undefined) return null;
          const { style, ...attributes } = rowProps(row, index);
          return (
            <div
              key={index}
              id={`${props.id}-${index}`}
              className="list-row"
              aria-selected={index === selectedIndex}
              style={{ ...style, top: start, height: rowHeight }}
              {...attributes}
            />
          );
        })}
      </div>
    </div>
  );
}
