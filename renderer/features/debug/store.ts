import { create } from 'zustand';
import type { Coordinates, SourceLine, StackFrame, StepKind, Stop } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { allDocuments, onDocumentEdited } from '../../editor/documents';
import { openFile } from '../../editor/editors';
import { onEvent, request } from '../../ipc';
import { baseName } from '../../paths';
import { showSidebarTab, useDebugSetup } from '../../shell/layout';
import { notify } from '../../ui/notifications';
import { buildWith, useBuild } from '../build/store';
import { asBuilt, editedLine, isEdited, rememberBuiltTexts, trackBuiltTexts } from './built-text';

interface Debugging {
  phase: 'idle' | 'running' | 'paused';
  isOnCpu: boolean;
  /** The latest. It stays while the program runs, so that a step does not make the view flicker. */
  stop?: Stop;
  /** The one of the stop's whose variables are shown. */
  frame?: StackFrame;
  /** Why breakpoints cannot stop the program, by id. */
  problems: Record<number, string>;
  /** Breakpoints on lines that have been added since the build, by id. */
  unbuilt: number[];
  /** The files that are no longer what the program was built from. */
  editedFiles: string[];
}

const IDLE: Debugging = { phase: 'idle', isOnCpu: false, problems: {}, unbuilt: [], editedFiles: [] };

const NOT_BUILT = t`This line was added after the build. Restart debugging to stop here.`;

export const useDebug = create<Debugging>(() => IDLE);

export const isDebugging = (): boolean => useDebug.getState().phase !== 'idle';
export const isPaused = (): boolean => useDebug.getState().phase === 'paused';

/** The frame in which expressions are read. */
export const currentLevel = (): number => useDebug.getState().frame?.level ?? 0;

/** Why a breakpoint cannot stop the program. */
export const problemOf = ({ problems, unbuilt }: Debugging, id: number): string | undefined =>
  unbuilt.includes(id) ? NOT_BUILT : problems[id];

export const formatCoordinates = (coordinates: Coordinates): string => `(${coordinates.join(', ')})`;

/** Uses the chosen configuration if its name says that it is for debugging. */
export function startDebugging(runTo?: SourceLine): Promise<void> {
  return buildWith(({ configuration, ...selection }) => {
    rememberBuiltTexts();
    return request('debug.start', {
      ...selection,
      configuration: /debug/i.test(configuration) ? configuration : 'Debug',
      breakpoints: useDebugSetup.getState().breakpoints,
      runTo,
    });
  });
}

/** A key that is held down asks faster than the program stops. */
async function resume(ask: () => Promise<void>): Promise<void> {
  if (!isPaused()) return;
  useDebug.setState({ phase: 'running' });
  await ask();
}

export async function continueProgram(cursor?: SourceLine): Promise<void> {
  const runTo = cursor && asBuilt(cursor);
  if (cursor && !runTo) return notify('warning', NOT_BUILT);
  await resume(() => request('debug.continue', { runTo }));
}

export const step = (kind: StepKind): Promise<void> => resume(() => request('debug.step', kind));

export function showFrameOfStack(frame: StackFrame | undefined, { focus = false } = {}): void {
  useDebug.setState({ frame });
  if (frame) openFile(frame.file, { line: editedLine(frame) }, { focus });
}

function sendBreakpoints(): void {
  const { breakpoints } = useDebugSetup.getState();
  const built = breakpoints.map(asBuilt);
  const unbuilt = breakpoints.filter((_, index) => !built[index]).map(({ id }) => id);
  if (unbuilt.join() !== useDebug.getState().unbuilt.join()) useDebug.setState({ unbuilt });
  void request(
    'debug.setBreakpoints',
    built.filter((own) => own !== undefined),
  ).catch(console.warn);
}

/** A short program ends before anyone can read the list. */
function firstProblem(): string | undefined {
  const { problems } = useDebug.getState();
  const failed = useDebugSetup.getState().breakpoints.filter(({ id }) => problems[id]);
  const first = failed.find(({ condition }) => condition) ?? failed[0];
  return (
    first &&
    t`The breakpoint at ${baseName(first.file)}:${first.line} could not stop the program. ${problems[first.id]}`
  );
}

/** Call it after the breakpoints have begun to follow edits, so that they have moved when they are sent. */
export function trackDebugger(): void {
  trackBuiltTexts(() => isDebugging() || useBuild.getState().progress !== undefined);
  onDocumentEdited(({ path }) => {
    if (!isDebugging()) return;
    useDebug.setState(({ editedFiles }) => ({ editedFiles: [...new Set([...editedFiles, path])].filter(isEdited) }));
    sendBreakpoints();
  });
  useDebugSetup.subscribe(
    (now, before) => isDebugging() && now.breakpoints !== before.breakpoints && sendBreakpoints(),
  );
  onEvent('debug.started', ({ device }) => {
    // Texts and breakpoints may have changed during the build.
    const editedFiles = allDocuments()
      .map(({ path }) => path)
      .filter(isEdited);
    useDebug.setState({ ...IDLE, phase: 'running', isOnCpu: device.kind === 'cpu', editedFiles }, true);
    sendBreakpoints();
    showSidebarTab('debug');
  });
  onEvent('debug.problems', (problems) => useDebug.setState({ problems }));
  onEvent('debug.state', (state) => {
    if (state.phase === 'running') return useDebug.setState({ phase: 'running' });
    if (state.phase === 'ended') {
      const missed = useDebug.getState().stop ? undefined : firstProblem();
      useDebug.setState(IDLE, true);
      return state.problem ? notify('error', state.problem) : missed && notify('warning', missed);
    }
    const { stop } = state;
    const earlier = useDebug.getState();
    // A command in the console brings the same stop again.
    const kept = isPaused() ? stop.frames.find(({ level }) => level === earlier.frame?.level) : undefined;
    const frame = kept ?? stop.frames[0];
    useDebug.setState({ phase: 'paused', stop, frame });
    showFrameOfStack(frame, { focus: !document.activeElement?.closest('.debug-console, .debug-view, .debug-toolbar') });
  });
}
