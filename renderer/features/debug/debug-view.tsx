import type { ReactNode } from 'react';
import type { Breakpoint } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { openFile } from '../../editor/editors';
import { baseName } from '../../paths';
import { useDebugSetup } from '../../shell/layout';
import { Button, Icon, IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { rich } from '../../ui/rich';
import { breakpointMenu, chooseThread, editBreakpoint } from './breakpoint-dialog';
import { addWatch, iconOf, limitsOf, removeBreakpoints, toggleEnabled } from './breakpoints';
import { editedLine } from './built-text';
import './debug.css';
import { Rows } from './rows';
import { formatCoordinates, problemOf, showFrameOfStack, startDebugging, useDebug } from './store';
import { VariableTree } from './variable-tree';

function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="debug-section">
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

function Position() {
  const { phase, stop, editedFiles } = useDebug();
  if (phase === 'idle')
    return (
      <div className="debug-position">
        <Button primary icon="debug-alt" onPress={() => attempt(startDebugging)}>{t`Start Debugging`}</Button>
      </div>
    );
  const focus = stop?.focus;
  const place = focus
    ? t`Block ${formatCoordinates(focus.block)}, thread ${formatCoordinates(focus.thread)}`
    : stop?.reason === 'fault'
      ? t`The program has failed.`
      : t`Host code`;
  return (
    <div className="debug-position" role="status" aria-label={t`Position`}>
      <header>
        <strong className="debug-when-paused">
          {stop ? place.replace(/ (?=[\d(])/g, '\u00a0') : t`The program is running.`}
        </strong>
        {focus && (
          <IconButton
            icon="arrow-swap"
            label={t`Go to Thread`}
            isDisabled={phase !== 'paused'}
            onPress={() => attempt(chooseThread)}
          />
        )}
      </header>
      {phase === 'paused' && stop?.message && (
        <p className={stop.reason === 'fault' ? 'error-text' : 'muted'}>{stop.message}</p>
      )}
      {stop?.frames.length === 0 && (
        <p className="muted">{t`The program is not in your code. Press F5 to continue.`}</p>
      )}
      {editedFiles.length > 0 && (
        <p className="muted">{t`The program was built before your edits. Restart debugging to use them.`}</p>
      )}
    </div>
  );
}

function CallStack() {
  const { stop, frame } = useDebug();
  return (
    <Rows
      label={t`Call stack`}
      role="listbox"
      rows={stop?.frames ?? []}
      actionsOf={(row) => ({ Enter: () => showFrameOfStack(row) })}
      rowProps={(row) => ({
        title: `${row.name}\n${row.file}`,
        children: (
          <>
            <Icon name={row === frame ? 'debug-stackframe' : 'blank'} className="current-mark" />
            <span className="debug-value truncate">{row.name}</span>
            <span className="muted">{`${baseName(row.file)}:${editedLine(row)}`}</span>
          </>
        ),
      })}
    />
  );
}

function BreakpointList({ breakpoints }: { breakpoints: Breakpoint[] }) {
  const state = useDebug();
  const problemAt = ({ id }: Breakpoint) => problemOf(state, id);
  if (breakpoints.length === 0)
    return (
      <p className="muted debug-hint">{rich`Click left of a line number, or press ${<kbd>F9</kbd>}, to set a breakpoint.`}</p>
    );
  return (
    <Rows
      label={t`Breakpoints`}
      role="listbox"
      rows={breakpoints.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line)}
      actionsOf={(row) => ({
        click: () => openFile(row.file, { line: row.line }, { focus: false }),
        Enter: () => openFile(row.file, { line: row.line }),
        ' ': () => toggleEnabled(row),
        F2: () => editBreakpoint(row),
        Delete: () => removeBreakpoints([row]),
      })}
      menuOf={breakpointMenu}
      rowProps={(row) => ({
        'aria-checked': row.enabled,
        title: [row.file, limitsOf(row), problemAt(row)].filter(Boolean).join('\n'),
        children: (
          <>
            {/* For the mouse only: an option may hold no other control, and the keyboard has Space. */}
            <span className="debug-check" onClick={() => toggleEnabled(row)}>
              <input type="checkbox" inert readOnly checked={row.enabled} />
            </span>
            <Icon name={iconOf(row, problemAt(row))} className={`breakpoint-mark ${row.enabled ? '' : 'off'}`} />
            <span>{`${baseName(row.file)}:${row.line}`}</span>
            <span className={`debug-value truncate ${problemAt(row) ? 'error-text' : 'muted'}`}>
              {problemAt(row) ?? limitsOf(row)}
            </span>
          </>
        ),
      })}
    />
  );
}

export function DebugView() {
  const { breakpoints, watches } = useDebugSetup();
  const { phase, stop } = useDebug();
  const removeAll = breakpoints.length > 0 && (
    <IconButton icon="close-all" label={t`Remove All Breakpoints`} onPress={() => removeBreakpoints(breakpoints)} />
  );
  return (
    <div className="debug-view" data-phase={stop && phase}>
      <Position />
      {stop && (
        <Section title={t`Variables`}>
          <VariableTree label={t`Variables`} />
        </Section>
      )}
      <Section title={t`Watch`}>
        <VariableTree label={t`Watches`} watches={watches} />
        <input
          className="text-input"
          aria-label={t`Add a watch`}
          placeholder={t`Add an expression`}
          spellCheck={false}
          onKeyDown={({ key, currentTarget: input, nativeEvent }) => {
            if (key !== 'Enter' || nativeEvent.isComposing || !input.value.trim()) return;
            addWatch(input.value.trim());
            input.value = '';
          }}
        />
      </Section>
      {stop && (
        <Section title={t`Call Stack`}>
          <CallStack />
        </Section>
      )}
      <Section title={t`Breakpoints`} action={removeAll}>
        <BreakpointList breakpoints={breakpoints} />
      </Section>
    </div>
  );
}
