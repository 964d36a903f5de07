/**
 * A table of any length. `VirtualList` gives every row its height, and a million of those are taller than an element
 * may be, so here the scroll bar stands for a share of the rows.
 */
import { useEffect, useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../../protocol/clamp';
import { Icon } from '../../ui/controls';
import { rowAfterKey } from '../../ui/virtual-list';
import { START_TITLE, type Column, type Sorting } from './rows';
import { useSize } from './use-size';

const ROW_HEIGHT = 22;
const MAX_SCROLL_HEIGHT = 2 ** 21;
const MIN_NAME_WIDTH = 130;
const MAX_NAME_WIDTH = 420;

interface GridProps {
  label: string;
  columns: Column[];
  rows: Uint32Array;
  isBusy?: boolean;
  sorting: Sorting;
  onSort: (sorting: Sorting) => void;
  /** A position in `rows`, or -1. */
  selectedIndex: number;
  onSelect: (id: number) => void;
  /** For Enter and a double click. */
  onAction: (id: number) => void;
  /** Shown before the row's name. */
  mark: (id: number) => ReactNode;
}

function Header({ columns, sorting, onSort }: Pick<GridProps, 'columns' | 'sorting' | 'onSort'>) {
  return (
    <div role="row" aria-rowindex={1} className="trace-row trace-header">
      {columns.map(({ title, isFigure }) => {
        const isSorted = sorting.column === title;
        const isDescending = isSorted ? !sorting.isDescending : !!isFigure && title !== START_TITLE;
        return (
          <div
            key={title}
            role="columnheader"
            aria-sort={isSorted ? (sorting.isDescending ? 'descending' : 'ascending') : undefined}
            className={isFigure ? 'figure' : undefined}
          >
            <button type="button" onClick={() => onSort({ column: title, isDescending })}>
              {title}
              {isSorted && <Icon name={sorting.isDescending ? 'arrow-small-down' : 'arrow-small-up'} />}
            </button>
          </div>
        );
      })}
    </div>
  );
}

export function Grid({ label, columns, rows, isBusy, selectedIndex, onSelect, onAction, mark, ...sort }: GridProps) {
  const [scroller, gridId] = [useRef<HTMLDivElement>(null), useId()];
  const { height } = useSize(scroller);
  const fitting = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
  const lastTop = Math.max(0, rows.length - fitting);
  const travel = Math.min(lastTop * ROW_HEIGHT, MAX_SCROLL_HEIGHT);
  const [wantedTop, setTop] = useState(0);
  const top = clamp(wantedTop, 0, lastTop);
  const scrollTop = (top * travel) / (lastTop || 1);

  const [followed, setFollowed] = useState<Pick<GridProps, 'rows' | 'selectedIndex' | 'sorting'>>();
  if (height > 0 && (followed?.rows !== rows || followed.selectedIndex !== selectedIndex)) {
    setFollowed({ rows, selectedIndex, sorting: sort.sorting });
    // A new order is read from its start. A new filter keeps to the selection, if that is still there.
    const isNewOrder = followed && followed.sorting !== sort.sorting;
    if (isNewOrder || (selectedIndex < 0 && followed?.rows !== rows)) setTop(0);
    else if (selectedIndex >= 0) setTop(clamp(top, selectedIndex - fitting + 1, selectedIndex));
  }
  useLayoutEffect(() => scroller.current?.scrollTo({ top: scrollTop }), [scroller, scrollTop]);
  useEffect(() => {
    const element = scroller.current;
    const onWheel = (event: WheelEvent) => {
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
      event.preventDefault();
      setTop((before) => clamp(before, 0, lastTop) + event.deltaY / ROW_HEIGHT);
    };
    element?.addEventListener('wheel', onWheel, { passive: false });
    return () => element?.removeEventListener('wheel', onWheel);
  }, [scroller, lastTop]);

  const first = Math.round(top);
  const visible = [...rows.subarray(first, first + fitting + 1)];
  const isSelectedInView = selectedIndex >= first && selectedIndex < first + visible.length;
  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const next = rowAfterKey(event, isSelectedInView ? selectedIndex : first - 1, rows.length);
    const id = rows[next ?? selectedIndex];
    if (id !== undefined && next !== undefined) onSelect(id);
    else if (id !== undefined && event.key === 'Enter') onAction(id);
  }
  const widths = columns.map(({ width }) =>
    width ? `${width}px` : `minmax(${MIN_NAME_WIDTH}px, ${MAX_NAME_WIDTH}px)`,
  );
  const gridTemplateColumns = [...widths, '1fr'].join(' ');
  const minWidth = columns.reduce((sum, { width = MIN_NAME_WIDTH }) => sum + width, 0);
  return (
    <div
      ref={scroller}
      className="trace-grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-busy={isBusy}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={isSelectedInView ? `${gridId}-${selectedIndex}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => {
        if (travel > 0 && Math.abs(currentTarget.scrollTop - scrollTop) > 1)
          setTop((currentTarget.scrollTop * lastTop) / travel);
      }}
    >
      <div role="presentation" style={{ height: height + travel, minWidth }}>
        <div role="rowgroup" className="trace-rows" style={{ height, gridTemplateColumns, gridAutoRows: ROW_HEIGHT }}>
          <Header columns={columns} {...sort} />
          {visible.map((id, at) => (
            <div
              key={at}
              id={`${gridId}-${first + at}`}
              role="row"
              className="trace-row"
              aria-rowindex={first + at + 2}
              aria-selected={first + at === selectedIndex}
              onClick={() => onSelect(id)}
              onDoubleClick={() => onAction(id)}
            >
              {columns.map(({ title, text, isFigure }, column) => (
                <div key={title} role="gridcell" title={text(id)} className={isFigure ? 'truncate figure' : 'truncate'}>
                  {column === 0 && mark(id)}
                  {text(id)}
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
