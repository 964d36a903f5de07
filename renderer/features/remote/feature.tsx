import { t } from '../../../protocol/i18n';
import { openFile } from '../../editor/editors';
import { request } from '../../ipc';
import type { Feature } from '../../shell/feature';
import { showPanelTab } from '../../shell/layout';
import { onSheetsChanged } from '../../shell/selection';
import { ask } from '../../ui/dialogs';
import { notify } from '../../ui/notifications';
import { pickFrom } from '../../ui/quick-pick';
import { useBuild } from '../build/store';
import { refreshHosts } from './devices';
import { QueueStatus, trackQueue } from './queue-status';

async function chooseHost(placeholder: string): Promise<string | undefined> {
  const hosts = await refreshHosts();
  if (hosts.length > 0)
    return pickFrom(
      placeholder,
      hosts.map((value) => ({ label: value, value })),
    );
  notify('info', t`No host is known yet. Add one to your ssh config, or with Remote Settings.`);
  return undefined;
}

async function runInBuildPane(name: 'remote.check' | 'remote.clean', host: string): Promise<void> {
  await request(name, { host });
  useBuild.setState({ hasBuilt: true });
  showPanelTab('build');
}

async function check(): Promise<void> {
  const host = await chooseHost(t`Log in to and check`);
  if (host) await runInBuildPane('remote.check', host);
}

async function clean(): Promise<void> {
  const host = await chooseHost(t`Delete Warpbench's folder on`);
  if (!host) return;
  const answer = await ask({
    title: t`Delete Warpbench's folder on ${host}?`,
    message: t`It holds copies of your files, what was built from them, and any results that were too large to bring back.`,
    choices: { delete: t`Delete` },
    risky: true,
  });
  if (answer === 'delete') await runInBuildPane('remote.clean', host);
}

const menu = { name: 'Build', group: 5 } as const;

export const remoteFeature: Feature = {
  start() {
    // A build explains whatever is wrong with the settings.
    const refresh = () => void refreshHosts().catch(() => {});
    refresh();
    onSheetsChanged(refresh);
    window.addEventListener('focus', refresh);
    trackQueue();
  },
  statusItems: [{ side: 'left', component: QueueStatus }],
  commands: [
    { id: 'remote.check', title: t`Check Remote Machine…`, menu, run: check },
    { id: 'remote.clean', title: t`Clean Remote Machine…`, menu, run: clean },
    {
      id: 'remote.settings',
      title: t`Remote Settings`,
      menu,
      run: async () => openFile(await request('remote.settings')),
    },
  ],
};
