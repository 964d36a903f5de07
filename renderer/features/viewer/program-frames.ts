import { t } from '../../../protocol/i18n';
import type { ProgramInput } from '../../../protocol/running';
import { onEvent, request } from '../../ipc';
import { setDockVisible } from '../../shell/layout';
import { isRunning, useBuild } from '../build/store';
import { hold } from './playback';
import { markStale, showFrame, type ShowOptions } from './show';
import { closeStreams } from './store';

export const PROGRAM = t`Program`;
export const EARLIER_RUN = t`Earlier run`;

function send(input: ProgramInput): void {
  if (isRunning(useBuild.getState())) void request('run.input', input).catch(() => {});
}

const INPUT: ShowOptions = {
  source: PROGRAM,
  onKey: (code) => send({ type: 'key', code }),
  onPointer({ isPressed, ...input }) {
    if (isPressed || input.type !== 'move') send(input);
  },
};

export function trackProgramFrames(): void {
  let run = { badge: '', hasShown: false, turn: Promise.resolve() };
  onEvent('run.started', ({ device }) => {
    run = { badge: device.kind.toUpperCase(), hasShown: false, turn: Promise.resolve() };
    markStale(PROGRAM, EARLIER_RUN);
    hold(undefined);
  });
  // A frame is taken when the last has had its turn. The program makes the next while this one is being drawn.
  onEvent('run.frame', (frame) => {
    const sender = run;
    run.turn = run.turn.then(() => {
      if (sender !== run) return;
      void request('run.frameShown').catch(() => {});
      if (!run.hasShown) setDockVisible('sidePane', true);
      run.hasShown = true;
      return showFrame(frame, { ...INPUT, badge: run.badge });
    });
  });
  onEvent('run.ended', () => {
    if (run.hasShown) closeStreams(({ source, stale }) => source === PROGRAM && stale !== undefined);
  });
}
