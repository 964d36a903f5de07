import type { RequestResult } from '../../protocol/contract';
import { t } from '../../protocol/i18n';
import { flushBackups, restoreDocument } from '../editor/documents';
import { filterTabs } from '../editor/editor-layout';
import { openFile, TEXT_TAB, useEditors, useViewStates } from '../editor/editors';
import { onEvent, request } from '../ipc';
import { ask } from '../ui/dialogs';
import { attempt } from '../ui/notifications';
import type { TabKind } from './feature';
import { useDebugSetup, useExpandedFolders, useLayout } from './layout';

const LAYOUT_DELAY_MS = 500;

async function saveLayout(): Promise<void> {
  await request('session.saveLayout', {
    shell: useLayout.getState(),
    editors: useEditors.getState(),
    viewStates: useViewStates.getState(),
    expandedFolders: [...useExpandedFolders.getState().paths],
    debug: useDebugSetup.getState(),
    // A layout that cannot be stored is not worth an interruption.
  }).catch(console.warn);
}

/** Stores unsaved edits and the layout before the page goes away. False if edits would be lost and the user stays. */
export async function prepareToLeave(onQuestion?: () => unknown): Promise<boolean> {
  const [backedUp] = await Promise.all([flushBackups(), saveLayout()]);
  if (backedUp) return true;
  await onQuestion?.();
  const answer = await ask({
    title: t`Unsaved edits could not be backed up`,
    message: t`They will be lost if you go on. Cancel and save your files to keep them.`,
    choices: { discard: t`Discard Edits` },
    risky: true,
  });
  return answer !== undefined;
}

/** A later release may have stored kinds that this one lacks. */
export function dropUnknownTabs(tabKinds: TabKind[]): void {
  const kinds = [TEXT_TAB, ...tabKinds.map(({ kind }) => kind)];
  useEditors.setState((layout) => filterTabs(layout, (tab) => kinds.includes(tab.kind)));
}

/** Brings back the layout and unsaved edits, and keeps both stored from then on. */
export function restoreSession({ layout, backups }: RequestResult<'session.load'>): void {
  if (layout) {
    useLayout.setState(layout.shell);
    useEditors.setState(layout.editors);
    useViewStates.setState(layout.viewStates);
    useExpandedFolders.setState({ paths: new Set(layout.expandedFolders) });
    if (layout.debug) useDebugSetup.setState(layout.debug);
  }
  for (const backup of backups) {
    const hasTab = useEditors
      .getState()
      .groups.some(({ tabs }) => tabs.some((tab) => tab.kind === TEXT_TAB && tab.argument === backup.path));
    if (!hasTab) openFile(backup.path);
    restoreDocument(backup);
  }

  let timer: number | undefined;
  const saveSoon = () => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      void saveLayout();
    }, LAYOUT_DELAY_MS);
  };
  for (const store of [useLayout, useEditors, useViewStates, useExpandedFolders, useDebugSetup])
    store.subscribe(saveSoon);

  const answerClose = (close: boolean) => request('window.answerClose', { close });
  // The main process stops waiting after a few seconds, so it is told "not yet" before any question.
  onEvent('window.closing', () => attempt(async () => answerClose(await prepareToLeave(() => answerClose(false)))));
}
