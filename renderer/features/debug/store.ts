import { create } from 'zustand';
import type { Coordinates, SourceLine, StackFrame, StepKind, Stop } from '../../../protocol/debug';
import { openFile } from '../../editor/editors';
import { onEvent, request } from '../../ipc';
import { showSidebarTab, useDebugSetup } from '../../shell/layout';
import { notify } from '../../ui/notifications';
import { buildWith } from '../build/store';

interface Debugging {
  phase: 'idle' | 'running' | 'paused';
  isOnCpu: boolean;
  /** The latest. It stays while the program runs, so that a step does not make the view flicker. */
  stop?: Stop;
  /** The one of the stop's whose variables are shown. */
  frame?: StackFrame;
  /** Why breakpoints cannot stop the program, by id. */
  problems: Record<number, string>;
  /** A source file is no longer what the program was built from. */
  isEdited: boolean;
}

const IDLE: Debugging = { phase: 'idle', isOnCpu: false, problems: {}, isEdited: false };

export const useDebug = create<Debugging>(() => IDLE);

export const isDebugging = (): boolean => useDebug.getState().phase !== 'idle';
export const isPaused = (): boolean => useDebug.getState().phase === 'paused';

/** The frame in which expressions are read. */
export const currentLevel = (): number => useDebug.getState().frame?.level ?? 0;

export const formatCoordinates = (coordinates: Coordinates): string => `(${coordinates.join(', ')})`;

/** Uses the chosen configuration if its name says that it is for debugging. */
export function startDebugging(runTo?: SourceLine): Promise<void> {
  return buildWith(({ configuration, ...selection }) =>
    request('debug.start', {
      ...selection,
      configuration: /debug/i.test(configuration) ? configuration : 'Debug',
      breakpoints: useDebugSetup.getState().breakpoints,
      runTo,
    }),
  );
}

/** A key that is held down asks faster than the program stops. */
async function resume(ask: () => Promise<void>): Promise<void> {
  if (!isPaused()) return;
  useDebug.setState({ phase: 'running' });
  await ask();
}

export const continueProgram = (runTo?: SourceLine): Promise<void> =>
  resume(() => request('debug.continue', { runTo }));
export const step = (kind: StepKind): Promise<void> => resume(() => request('debug.step', kind));

export function showFrameOfStack(frame: StackFrame | undefined, { focus = false } = {}): void {
  useDebug.setState({ frame });
  if (frame) openFile(frame.file, { line: frame.line }, { focus });
}

export function trackDebugger(): void {
  const sendBreakpoints = () =>
    void request('debug.setBreakpoints', useDebugSetup.getState().breakpoints).catch(console.warn);
  useDebugSetup.subscribe(
    (now, before) => isDebugging() && now.breakpoints !== before.breakpoints && sendBreakpoints(),
  );
  onEvent('debug.started', ({ device }) => {
    useDebug.setState({ ...IDLE, phase: 'running', isOnCpu: device.kind === 'cpu' }, true);
    // They may have changed during the build.
    sendBreakpoints();
    showSidebarTab('debug');
  });
  onEvent('debug.problems', (problems) => useDebug.setState({ problems }));
  onEvent('debug.state', (state) => {
    if (state.phase === 'running') return useDebug.setState({ phase: 'running' });
    if (state.phase === 'ended') {
      useDebug.setState(IDLE, true);
      return state.problem && notify('error', state.problem);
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
