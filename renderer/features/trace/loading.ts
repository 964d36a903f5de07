/** Starting a trace, fetching it, and keeping the table's rows up with the filter. */
import type { Job } from '../../../protocol/frame-statistics';
import type { BuildResult } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import type { Selection } from '../../../protocol/project';
import { columnLike, mapColumns, type Parcel, type TraceOutline } from '../../../protocol/trace';
import type { Trace } from '../../../protocol/trace-model';
import { onEvent, request } from '../../ipc';
import { joinPath } from '../../paths';
import { showPanelTab, updateDock, useLayout } from '../../shell/layout';
import { workspaceFolder } from '../../shell/workspace';
import { attempt, notify } from '../../ui/notifications';
import { buildWith, useBuild } from '../build/store';
import { publishProblems } from '../problems/store';
import { runInSlices } from '../viewer/jobs';
import { listEvents } from './events';
import { packLanes } from './lanes';
import { eventColumns, filterRows, sortRows } from './rows';
import { fit, useTrace, type Shown, type TraceState } from './store';
import { addUp } from './summary';

export const TRACE_TAB = 'trace';
/** Of the window's height. The panel's usual size has no room for both the timeline and the table. */
const PANEL_SHARE = 0.55;

let lastRun = 0;

export function runFor(activity: TraceState['activity'], start: (selection: Selection) => Promise<BuildResult | null>) {
  return buildWith(async (selection) => {
    const run = ++lastRun;
    let result: BuildResult | null = null;
    useTrace.setState({ activity });
    try {
      return (result = await start(selection));
    } finally {
      if (!result?.run && run === lastRun) useTrace.setState({ activity: undefined });
    }
  });
}

export const startTrace = (): Promise<void> => runFor('trace', (selection) => request('trace.start', selection));

export async function fetchParcel({ id, parcel, bytes }: Parcel): Promise<Uint8Array<ArrayBuffer>> {
  const data = new Uint8Array(bytes);
  for (let offset = 0; offset < bytes;) {
    const part = await request('trace.readPart', { id, parcel, offset });
    data.set(part, offset);
    offset += part.length;
  }
  return data;
}

function* prepare(id: number, trace: Trace): Job<Shown> {
  const events = yield* listEvents(trace);
  return { id, events, ...(yield* packLanes(events)), totals: yield* addUp(events), columns: eventColumns(events) };
}

let loading = new AbortController();

async function load({ id, trace, columns }: TraceOutline): Promise<void> {
  loading.abort();
  const { signal } = (loading = new AbortController());
  useTrace.setState({
    isLoading: true,
    shown: undefined,
    rows: new Uint32Array(),
    selected: undefined,
    range: undefined,
  });
  publishProblems('trace', trace.diagnostics);
  try {
    const fetched: ArrayBuffer[] = [];
    for (const parcel of columns) fetched.push((await fetchParcel(parcel)).buffer);
    const whole = mapColumns(trace, (column) => columnLike(column, fetched.shift() ?? new ArrayBuffer(0)));
    const shown = await runInSlices(prepare(id, whole), signal);
    if (!shown) return;
    useTrace.setState({ shown, isLoading: false });
    fit();
  } catch (error) {
    if (signal.aborted) return;
    useTrace.setState({ isLoading: false });
    throw error;
  }
}

let hasMadeRoom = false;

export function showTrace(): void {
  const sizePixels = Math.max(useLayout.getState().panel.sizePixels, Math.round(innerHeight * PANEL_SHARE));
  if (!hasMadeRoom) updateDock('panel', { sizePixels });
  hasMadeRoom = true;
  showPanelTab(TRACE_TAB);
}

function followFilter(): void {
  let arranging = new AbortController();
  let sorted: Uint32Array | undefined;
  function* arrange({ events, columns }: Shown, state: TraceState): Job<Uint32Array> {
    sorted ??= yield* sortRows(events.byTime, columns, state.sorting);
    return yield* filterRows(events, sorted, state);
  }
  useTrace.subscribe((state, before) => {
    const hasChanged = (...keys: (keyof TraceState)[]) => keys.some((key) => state[key] !== before[key]);
    if (!hasChanged('shown', 'sorting', 'kind', 'text', 'range')) return;
    if (hasChanged('shown', 'sorting')) sorted = undefined;
    arranging.abort();
    if (!state.shown) return;
    arranging = new AbortController();
    useTrace.setState({ isArranging: true });
    void runInSlices(arrange(state.shown, state), arranging.signal).then(
      (rows) => rows && useTrace.setState({ rows, isArranging: false }),
    );
  });
}

export function trackTraces(): void {
  followFilter();
  useBuild.subscribe(({ progress, run }, before) => {
    // A program that ends during a build is the one before.
    const isOver = progress ? !before.progress : run?.ending && run !== before.run;
    if (isOver) useTrace.setState({ activity: undefined });
  });
  // The calls that failed belong to the program as it was.
  onEvent('build.event', ({ type }) => {
    if (type === 'start' && useTrace.getState().activity !== 'capture') publishProblems('trace', []);
  });
  onEvent('trace.ready', (outline) => {
    // A program that was ended by the next build must not take the panel from that.
    if (useTrace.getState().activity === 'trace') showTrace();
    attempt(() => load(outline));
  });
}

export async function exportTrace(): Promise<void> {
  const id = useTrace.getState().shown?.id;
  const path = id && (await request('files.chooseToSave', { path: joinPath(workspaceFolder(), 'trace.json') }));
  if (!id || !path) return;
  await request('trace.export', { id, path });
  notify('info', t`Saved ${path}`);
}
