import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { t } from '../../../protocol/i18n';
import { focusEditor } from '../../editor/editors';
import { request } from '../../ipc';
import type { Feature } from '../../shell/feature';
import { showPanelTab, useLayout } from '../../shell/layout';
import { ensureTrusted, useWorkspace } from '../../shell/workspace';
import { Button, EmptyState } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { focusTerminal, TerminalView } from './terminal-view';

const useShell = create(() => ({ isRunning: false }));

async function openShell(takesFocus = true): Promise<void> {
  if (!(await ensureTrusted())) return;
  const { isRunning } = useShell.getState();
  flushSync(() => {
    useShell.setState({ isRunning: true });
    showPanelTab('terminal');
  });
  // The arrow keys may only be passing through the panel's tabs.
  if (takesFocus) focusTerminal('shell');
  if (!isRunning) await request('terminal.runShell').finally(() => useShell.setState({ isRunning: false }));
}

function ShellPane() {
  const { isRunning } = useShell();
  return (
    <>
      <TerminalView name="shell" />
      {!isRunning && (
        <EmptyState icon="terminal" title={t`A shell in this folder, with the CUDA toolkit on its path`}>
          <Button onPress={() => attempt(openShell)}>{t`Start Shell`}</Button>
        </EmptyState>
      )}
    </>
  );
}

export const terminalFeature: Feature = {
  panelTabs: [{ id: 'terminal', title: t`Terminal`, component: ShellPane }],
  start() {
    useLayout.subscribe(({ panelTab }, before) => {
      const isOpened = panelTab === 'terminal' && before.panelTab !== panelTab;
      if (isOpened && useWorkspace.getState().trusted && !useShell.getState().isRunning)
        setTimeout(() => attempt(() => openShell(!document.activeElement?.matches('[role=tab][data-focus-visible]'))));
    });
  },
  commands: [
    {
      id: 'terminal.toggle',
      title: t`Terminal`,
      shortcut: 'Ctrl+`',
      menu: { name: 'View', group: 2 },
      run: () => (document.activeElement?.closest('[data-terminal=shell]') ? focusEditor() : openShell()),
    },
  ],
};
