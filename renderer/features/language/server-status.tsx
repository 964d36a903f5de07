import { sentences, t } from '../../../protocol/i18n';
import type { ServerStatus } from '../../../protocol/language';
import { request } from '../../ipc';
import { ensureTrusted, useWorkspace } from '../../shell/workspace';
import { StatusButton } from '../../ui/controls';
import { ask } from '../../ui/dialogs';
import { attempt, notify } from '../../ui/notifications';
import { useSearches, useServer } from './client';

const HINT_SHOWN_KEY = 'clangdHintShown';

const INSTALL_COMMANDS: Record<string, string> = { win32: 'winget install LLVM.LLVM', darwin: 'brew install llvm' };

const SEARCHING = { icon: 'search', label: t`clangd searching…`, tooltip: t`Moving the cursor cancels the search` };

function installHint(): string {
  const command = INSTALL_COMMANDS[useWorkspace.getState().platform];
  return sentences(
    t`Hover, Go to Definition, Rename, Format and full completion need clangd.`,
    command
      ? t`To install it, run "${command}".`
      : t`To install it, on Debian or Ubuntu, run "sudo apt install clangd-22" or the newest there is.`,
  );
}

function describe(status: ServerStatus): { icon: string; label: string; tooltip: string } | undefined {
  switch (status.state) {
    case 'idle':
      return undefined;
    case 'restricted':
      return { icon: 'circle-slash', label: t`clangd off`, tooltip: t`clangd starts once you trust this folder` };
    case 'missing':
      return { icon: 'info', label: t`No clangd`, tooltip: installHint() };
    case 'starting':
      return { icon: 'sync', label: t`clangd starting`, tooltip: t`Looking for clangd` };
    case 'ready':
      return { icon: 'check', label: `clangd ${status.version}`, tooltip: t`${status.program} is running` };
    case 'restarting':
      return { icon: 'sync', label: t`clangd restarting`, tooltip: status.reason };
    case 'failed':
      return { icon: 'warning', label: t`clangd stopped`, tooltip: status.reason };
  }
}

export const restartServer = (): Promise<void> => request('language.restart');

async function offerRemedy(status: ServerStatus, tooltip: string): Promise<unknown> {
  if (status.state === 'restricted') return ensureTrusted();
  const isMissing = status.state === 'missing';
  const answer = await ask({
    title: isMissing ? t`clangd was not found` : t`Restart clangd?`,
    message: tooltip,
    choices: { restart: isMissing ? t`Look Again` : t`Restart` },
  });
  return answer && restartServer();
}

export function ServerStatusItem() {
  const { status } = useServer();
  const isSearching = useSearches(({ running }) => running > 0);
  const shown = isSearching ? SEARCHING : describe(status);
  if (!shown) return null;
  return (
    <StatusButton
      icon={shown.icon}
      tooltip={shown.tooltip}
      onPress={() => attempt(() => offerRemedy(status, shown.tooltip))}
    >
      {shown.label}
    </StatusButton>
  );
}

export function announceServerTrouble(): void {
  useServer.subscribe(({ status }) => {
    if (status.state === 'restarting') notify('info', t`clangd stopped and is being restarted. ${status.reason}`);
    if (status.state === 'failed') {
      notify(
        'warning',
        t`clangd keeps stopping. ${status.reason} Click "clangd stopped" in the status bar to try again.`,
      );
    }
    if (status.state === 'missing' && localStorage.getItem(HINT_SHOWN_KEY) === null) {
      localStorage.setItem(HINT_SHOWN_KEY, 'yes');
      notify('warning', installHint());
    }
  });
}
