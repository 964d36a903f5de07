import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import type { Feature } from '../../shell/feature';
import { trackSelection, useProject, useSelection } from '../../shell/selection';
import { Badge, EmptyState } from '../../ui/controls';
import { pickFrom } from '../../ui/quick-pick';
import { rich } from '../../ui/rich';
import { deviceOptions, useHosts } from '../remote/devices';
import { TerminalView } from '../terminal/terminal-view';
import { KernelTable, useKernels } from './kernel-table';
import { isBusy, startBuild, trackBuilds, useBuild } from './store';
import { BuildStatus, BuildToolbar } from './toolbar';

function BuildPane() {
  const hasBuilt = useBuild((state) => state.hasBuilt);
  return (
    <>
      <TerminalView name="build" />
      {!hasBuilt && (
        <EmptyState icon="tools" title={t`Nothing has been built yet`}>
          <p>{rich`Press ${<kbd>F5</kbd>} to build and run.`}</p>
        </EmptyState>
      )}
    </>
  );
}

function ProgramPane() {
  const hasRun = useBuild((state) => state.run !== undefined);
  return (
    <>
      <TerminalView name="program" />
      {!hasRun && (
        <EmptyState icon="output" title={t`Your program prints and reads here`}>
          <p>{rich`Press ${<kbd>F5</kbd>} to run it.`}</p>
        </EmptyState>
      )}
    </>
  );
}

function KernelCount() {
  const total = useKernels().length;
  return total ? <Badge>{total}</Badge> : null;
}

async function chooseConfiguration(): Promise<void> {
  const items = useProject.getState().configurations.map((name) => ({ label: name, value: name }));
  const configuration = await pickFrom(t`Build in the configuration`, items);
  if (configuration) useSelection.setState({ configuration });
}

async function chooseDevice(): Promise<void> {
  const device = await pickFrom(
    t`Build and run on`,
    deviceOptions(useHosts.getState().hosts, useSelection.getState().device).map(({ value, label = value }) => ({
      label,
      value,
    })),
  );
  if (device) useSelection.setState({ device });
}

export const buildFeature: Feature = {
  start() {
    trackSelection();
    trackBuilds();
  },
  toolbarItems: [BuildToolbar],
  statusItems: [{ side: 'left', component: BuildStatus }],
  panelTabs: [
    { id: 'build', title: t`Build`, component: BuildPane },
    { id: 'program', title: t`Output`, component: ProgramPane },
    { id: 'kernels', title: t`Kernels`, component: KernelTable, badge: KernelCount },
  ],
  commands: [
    {
      id: 'build.build',
      title: t`Build`,
      shortcut: ['Mod+Shift+B', 'F7'],
      menu: { name: 'Build', group: 0 },
      run: startBuild,
    },
    {
      id: 'build.rebuild',
      title: t`Rebuild All`,
      menu: { name: 'Build', group: 0 },
      run: () => startBuild({ rebuild: true }),
    },
    {
      id: 'build.configuration',
      title: t`Choose Configuration…`,
      menu: { name: 'Build', group: 1 },
      run: chooseConfiguration,
    },
    { id: 'build.device', title: t`Choose Device…`, menu: { name: 'Build', group: 1 }, run: chooseDevice },
    {
      id: 'run.start',
      title: t`Build and Run`,
      shortcut: ['F5', 'Ctrl+F5'],
      menu: { name: 'Run', group: 0 },
      run: () => startBuild({ run: true }),
    },
    {
      id: 'run.stop',
      title: t`Stop`,
      shortcut: 'Shift+F5',
      menu: { name: 'Run', group: 0 },
      enabled: () => isBusy(useBuild.getState()),
      run: () => request('build.stop'),
    },
  ],
};
