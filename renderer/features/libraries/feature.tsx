import { t } from '../../../protocol/i18n';
import { LAUNCHER_LIBRARIES, type Export, type LauncherLibrary } from '../../../protocol/library';
import { openFile } from '../../editor/editors';
import { request } from '../../ipc';
import type { Command, Feature } from '../../shell/feature';
import { showPanelTab } from '../../shell/layout';
import { locateProject, useSelection } from '../../shell/selection';
import { ensureTrusted } from '../../shell/workspace';
import { notify } from '../../ui/notifications';
import { pickFrom } from '../../ui/quick-pick';
import { startBuild, useBuild } from '../build/store';
import { chooseReference, compareWithReference, isReferenceFile } from './compare-reference';
import { ExportCount, LibraryPane } from './library-pane';

async function exportAndOpen(exporting: Export): Promise<void> {
  const earlier = useBuild.getState().result;
  await startBuild({ exporting });
  const { result } = useBuild.getState();
  if (result !== earlier && result?.output) openFile(result.output);
}

async function exportLauncher(library: LauncherLibrary): Promise<void> {
  const address = { folder: await locateProject(), configuration: useSelection.getState().configuration };
  const names = (await request('properties.read', address)).launches.map(({ name }) => name);
  if (names.length === 0)
    return notify('warning', t`The project has no named launch. Add one with "Run in Lab" above a kernel.`);
  const items = names.map((name) => ({ label: name, value: name }));
  const launch = names.length === 1 ? names[0] : await pickFrom(t`Export the launch`, items);
  if (launch) await exportAndOpen({ format: 'python', launcher: { library, launch } });
}

const EXPORTS: Command[] = [
  { id: 'export.python', title: t`Export Python Module`, run: () => exportAndOpen({ format: 'python' }) },
  ...LAUNCHER_LIBRARIES.map((library) => ({
    id: `export.${library}`,
    title: { cupy: t`Export CuPy Launcher…`, pycuda: t`Export PyCUDA Launcher…` }[library],
    run: () => exportLauncher(library),
  })),
  { id: 'export.matlab', title: t`Export MATLAB Build Script`, run: () => exportAndOpen({ format: 'matlab' }) },
];

export const librariesFeature: Feature = {
  start() {
    useBuild.subscribe(({ result }, before) => {
      const isNew = result !== before.result && result?.library && !result.run;
      if (isNew && result.diagnostics.length === 0) showPanelTab('library');
    });
  },
  panelTabs: [{ id: 'library', title: t`Library`, component: LibraryPane, badge: ExportCount }],
  explorerActions: [
    {
      title: t`Compare Output with This`,
      appliesTo: ({ path }) => isReferenceFile(path),
      run: ({ path }) => compareWithReference(path),
    },
  ],
  commands: [
    ...EXPORTS.map((command): Command => ({ ...command, menu: { name: 'Build', group: 3 } })),
    {
      id: 'run.compare',
      title: t`Compare Output with Reference…`,
      menu: { name: 'Run', group: 1 },
      run: chooseReference,
    },
    {
      id: 'run.python',
      title: t`Choose Python Interpreter…`,
      menu: { name: 'Run', group: 1 },
      run: async () => (await ensureTrusted()) && request('doctor.browse', 'python'),
    },
  ],
};
