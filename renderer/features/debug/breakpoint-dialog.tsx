import { useState } from 'react';
import type { SourceLine } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { baseName } from '../../paths';
import type { MenuAction } from '../../ui/context-menu';
import { showModal } from '../../ui/modal';
import { breakpointAt, putBreakpoint, toggleBreakpoint, toggleEnabled } from './breakpoints';
import { FormDialog } from '../../ui/form-dialog';
import { useDebug } from './store';
import { useThreadFields } from './thread-fields';

const EXAMPLE_CONDITION = 'threadIdx.x == 3 && i > 10';

function BreakpointDialog({
  place,
  isForThread,
  close,
}: {
  place: SourceLine;
  isForThread: boolean;
  close: () => void;
}) {
  const earlier = breakpointAt(place);
  const [condition, setCondition] = useState(earlier?.condition ?? '');
  const suggested = earlier?.only ?? (isForThread ? useDebug.getState().stop?.focus : undefined);
  const { fields, chosen, isEmpty } = useThreadFields(suggested, isForThread);
  const change = { enabled: true, condition: condition.trim(), only: isEmpty ? undefined : chosen };
  return (
    <FormDialog
      className="debug-dialog"
      title={t`Breakpoint at ${baseName(place.file)}:${place.line}`}
      action={t`Set Breakpoint`}
      submit={chosen && (() => putBreakpoint(place, change))}
      close={() => close()}
    >
      <label>
        {t`Condition`}
        <input
          className="text-input"
          placeholder={EXAMPLE_CONDITION}
          autoFocus={!isForThread}
          spellCheck={false}
          value={condition}
          onChange={({ target }) => setCondition(target.value)}
        />
      </label>
      {fields}
      <p className="muted">{t`Leave the block and the thread empty to stop in any thread.`}</p>
    </FormDialog>
  );
}

export const editBreakpoint = (place: SourceLine, { isForThread = false } = {}): Promise<unknown> =>
  showModal((close) => <BreakpointDialog place={place} isForThread={isForThread} close={() => close()} />);

function FocusDialog({ close }: { close: () => void }) {
  const { stop, isOnCpu } = useDebug();
  const { fields, chosen } = useThreadFields(stop?.focus, true);
  return (
    <FormDialog
      className="debug-dialog"
      title={t`Go to Thread`}
      action={t`Go`}
      submit={chosen && (() => request('debug.focus', chosen))}
      close={() => close()}
    >
      {fields}
      <p className="muted">
        {isOnCpu
          ? t`The CPU device runs threads in turn. The program runs on until that thread is at this line, so choose a later one.`
          : t`You can look at any thread that is on the GPU now.`}
      </p>
    </FormDialog>
  );
}

export const chooseThread = (): Promise<unknown> => showModal((close) => <FocusDialog close={() => close()} />);

export function breakpointMenu(place: SourceLine): MenuAction[][] {
  const earlier = breakpointAt(place);
  const switching = {
    title: earlier?.enabled ? t`Disable Breakpoint` : t`Enable Breakpoint`,
    run: () => toggleEnabled(place),
  };
  return [
    [
      { title: earlier ? t`Remove Breakpoint` : t`Add Breakpoint`, run: () => toggleBreakpoint(place) },
      ...(earlier ? [switching] : []),
    ],
    [
      { title: t`Condition…`, run: () => editBreakpoint(place) },
      { title: t`Stop in Block and Thread…`, run: () => editBreakpoint(place, { isForThread: true }) },
    ],
  ];
}
