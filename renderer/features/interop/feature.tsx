import { t } from '../../../protocol/i18n';
import { isVisualStudioFile } from '../../../protocol/interop';
import { openFile, useActiveFile } from '../../editor/editors';
import { saveAll } from '../../editor/saving';
import { request } from '../../ipc';
import { baseName, isWithin } from '../../paths';
import type { Feature } from '../../shell/feature';
import { locateProject, useSelection } from '../../shell/selection';
import { prepareToLeave } from '../../shell/session';
import { ensureTrusted, workspaceFolder } from '../../shell/workspace';
import { Banner, Button } from '../../ui/controls';
import { showModal } from '../../ui/modal';
import { attempt, notify } from '../../ui/notifications';
import { pickFrom } from '../../ui/quick-pick';
import { ImportDialog } from './import-dialog';

async function importFile(file: string | null): Promise<void> {
  if (file === null) return;
  const preview = await request('import.preview', { file });
  const choice = await showModal<{ sdk: string | undefined }>((close) => (
    <ImportDialog file={file} preview={preview} close={close} />
  ));
  if (choice && (isWithin(workspaceFolder(), file) || (await prepareToLeave())))
    await request('import.write', { file, ...choice });
}

function ImportBanner() {
  const file = useActiveFile();
  if (!file || !isVisualStudioFile(file)) return null;
  return (
    <Banner icon="info" text={t`${baseName(file)} is a Visual Studio file. Import it to build with its settings.`}>
      <Button onPress={() => attempt(() => importFile(file))}>{t`Import…`}</Button>
    </Banner>
  );
}

async function goToFileByFilter(): Promise<void> {
  const files = await request('import.filters', useSelection.getState());
  if (files.length === 0) return notify('info', t`No file of this project has a filter. Set one in its properties.`);
  const items = files.map(({ file, filter }) => ({ label: `${filter}/${baseName(file)}`, value: file }));
  const chosen = await pickFrom(
    t`Go to a file by its filter`,
    items.toSorted((a, b) => a.label.localeCompare(b.label)),
  );
  if (chosen) openFile(chosen);
}

async function exportCMake(): Promise<void> {
  if (!(await ensureTrusted()) || !(await saveAll())) return;
  const { output, diagnostics } = await request('cmake.export', useSelection.getState());
  openFile(output);
  const copied = diagnostics.map(({ file }) => baseName(file)).join(', ');
  if (copied) notify('warning', t`CMake builds adapted copies of ${copied}. Export again after you change them.`);
}

async function chooseTarget(): Promise<void> {
  if (!(await ensureTrusted())) return;
  const targets = await request('cmake.targets', useSelection.getState());
  const chosen = await pickFrom(t`Choose the CMake target to build and run`, [
    { label: t`The target of the file in front`, value: '' },
    ...targets.map(({ name, type }) => ({ label: name, detail: type, value: name })),
  ]);
  if (chosen === undefined) return;
  const edit = { keyPath: ['cmake', 'target'], value: chosen || undefined };
  await request('properties.edit', { folder: await locateProject(), configuration: null, edit });
}

export const interopFeature: Feature = {
  commands: [
    {
      id: 'import.visualStudio',
      title: t`Import from Visual Studio…`,
      menu: { name: 'File', group: 0 },
      run: async () => importFile(await request('import.chooseFile')),
    },
    { id: 'import.goToFile', title: t`Go to File by Filter…`, run: goToFileByFilter },
    { id: 'cmake.export', title: t`Export to CMake`, menu: { name: 'Build', group: 9 }, run: exportCMake },
    { id: 'cmake.chooseTarget', title: t`Choose CMake Target…`, menu: { name: 'Build', group: 9 }, run: chooseTarget },
  ],
  banners: [ImportBanner],
  explorerActions: [
    {
      title: t`Import…`,
      appliesTo: ({ path, isFolder }) => !isFolder && isVisualStudioFile(path),
      run: ({ path }) => importFile(path),
    },
  ],
};
