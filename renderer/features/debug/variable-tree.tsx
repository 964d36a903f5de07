import { useEffect, useRef, useState } from 'react';
import { CHILDREN_PER_PAGE, type Variable } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Rows } from './rows';
import { currentLevel, isPaused, useDebug } from './store';
import { variableMenu } from './variable-menu';

const INDENT_PIXELS = 12;

interface Row {
  /** Names from the root down, so that a row stays unfolded from one stop to the next. */
  key: string;
  depth: number;
  /** Undefined for the row that shows more of the children of `key`. */
  variable?: Variable;
}

/** How many pages of children each unfolded row shows. */
type Unfolded = Record<string, number>;

async function rowsOf(variables: Variable[], unfolded: Unfolded, parent = '', depth = 0): Promise<Row[]> {
  const rows: Row[] = [];
  for (const variable of variables) {
    const key = `${parent}\n${variable.name}`;
    rows.push({ key, depth, variable });
    const { handle } = variable;
    let hasMore = true;
    for (let page = 0; handle && hasMore && page < (unfolded[key] ?? 0); page++) {
      const children = await request('debug.children', { handle, first: page * CHILDREN_PER_PAGE });
      rows.push(...(await rowsOf(children.variables, unfolded, key, depth + 1)));
      hasMore = children.hasMore;
    }
    if (handle && unfolded[key] && hasMore) rows.push({ key, depth: depth + 1 });
  }
  return rows;
}

async function readRoots(watches?: string[]): Promise<Variable[]> {
  const level = currentLevel();
  if (!watches) return typeof useDebug.getState().frame?.level === 'number' ? request('debug.locals', { level }) : [];
  if (!isPaused()) return watches.map((name) => ({ name, value: '', type: '' }));
  return Promise.all(watches.map((expression) => request('debug.evaluate', { level, expression })));
}

/** The watches if they are given, and otherwise the locals. */
export function VariableTree({ label, watches }: { label: string; watches?: string[] }) {
  const { phase, stop, frame } = useDebug();
  const [unfolded, setUnfolded] = useState<Unfolded>({});
  const [shown, setShown] = useState({ rows: [] as Row[], earlier: new Map<string, string>(), stop });
  const lastTurn = useRef(0);

  useEffect(() => {
    if (phase === 'running' && stop) return;
    const turn = ++lastTurn.current;
    const load = async () => {
      const rows = await rowsOf(await readRoots(watches), unfolded);
      if (turn !== lastTurn.current) return;
      setShown((before) => {
        const values = before.rows.flatMap(({ key, variable }) =>
          variable?.value ? [[key, variable.value] as const] : [],
        );
        return { rows, stop, earlier: before.stop === stop ? before.earlier : new Map(values) };
      });
    };
    // The program may run on before the answers come.
    attempt(() =>
      load().catch((error: unknown) => (isPaused() && turn === lastTurn.current ? Promise.reject(error) : undefined)),
    );
  }, [phase, stop, frame, watches, unfolded]);

  const setPages = (key: string, pages: number) => setUnfolded({ ...unfolded, [key]: pages });
  const menuOf = ({ depth, variable }: Row) => [
    variable ? variableMenu(variable, Boolean(watches) && depth === 0) : [],
  ];
  const actionsOf = (row: Row) => {
    const { key, variable } = row;
    const pages = unfolded[key] ?? 0;
    if (!variable) return { Enter: () => setPages(key, pages + 1) };
    return {
      Enter: () => setPages(key, Number(!pages)),
      ArrowRight: () => setPages(key, pages || 1),
      ArrowLeft: () => setPages(key, 0),
      ...Object.fromEntries(
        menuOf(row)
          .flat()
          .flatMap(({ hint, run }) => (hint ? [[hint, run]] : [])),
      ),
    };
  };
  const rowProps = ({ key, depth, variable }: Row) => {
    const placing = { 'aria-level': depth + 1, style: { paddingLeft: 8 + depth * INDENT_PIXELS } };
    if (!variable) return { ...placing, children: <span className="muted">{t`Show more`}</span> };
    const { name, value, type, handle, failed } = variable;
    const tone = failed ? 'error-text' : (shown.earlier.get(key) ?? value) === value ? '' : 'changed';
    return {
      ...placing,
      'aria-label': value ? `${name} = ${value}` : name,
      'aria-expanded': handle ? Boolean(unfolded[key]) : undefined,
      title: [type, value].filter(Boolean).join('\n'),
      children: (
        <>
          <Icon name={!handle ? 'blank' : unfolded[key] ? 'chevron-down' : 'chevron-right'} className="muted" />
          <span className="debug-name truncate">{name}</span>{' '}
          <span className={`debug-value truncate ${tone}`}>{/^(\[\d+\]|\{\.\.\.\})$/.test(value) ? type : value}</span>
        </>
      ),
    };
  };
  return <Rows label={label} role="tree" rows={shown.rows} actionsOf={actionsOf} menuOf={menuOf} rowProps={rowProps} />;
}
