import { t } from '../../../protocol/i18n';
import { getActiveFile } from '../../editor/editors';
import { request } from '../../ipc';
import { joinPath, parentPath } from '../../paths';
import type { ExplorerEntry, Feature } from '../../shell/feature';
import { locateProject } from '../../shell/selection';
import { Button, WithTooltip } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { PropertyEditor } from './property-editor';
import { openProperties, PROPERTIES_TAB, subjectName, subjectOfTab } from './subject';
import { isSourceFile, PROJECT_FILE_NAME } from '../../../protocol/file-kinds';

const isSheet = (path: string) => path.endsWith('.sheet.json');

const openProjectProperties = async () => openProperties({ folder: await locateProject() });

async function openPropertiesOf({ path, isFolder }: ExplorerEntry): Promise<void> {
  if (!isFolder && isSheet(path)) return openProperties({ folder: parentPath(path), sheet: path });
  const { folder } = await request('project.locate', { file: isFolder ? joinPath(path, PROJECT_FILE_NAME) : path });
  const isFile = !isFolder && isSourceFile(path);
  openProperties({ folder, source: isFile ? path : undefined });
}

function PropertiesButton() {
  return (
    <WithTooltip text={t`Project Properties (Alt+Enter)`}>
      <Button icon="settings" onPress={() => attempt(openProjectProperties)}>{t`Properties`}</Button>
    </WithTooltip>
  );
}

export const propertiesFeature: Feature = {
  toolbarItems: [PropertiesButton],
  tabKinds: [
    {
      kind: PROPERTIES_TAB,
      icon: 'settings',
      title: (argument) => t`${subjectName(subjectOfTab(argument))} Properties`,
      component: PropertyEditor,
    },
  ],
  explorerActions: [
    {
      title: t`Properties`,
      appliesTo: ({ path, isFolder }) =>
        isFolder || isSourceFile(path) || isSheet(path) || path.endsWith(PROJECT_FILE_NAME),
      run: openPropertiesOf,
    },
  ],
  commands: [
    {
      id: 'properties.project',
      title: t`Project Properties`,
      shortcut: 'Alt+Enter',
      menu: { name: 'Build', group: 2 },
      run: openProjectProperties,
    },
    {
      id: 'properties.file',
      title: t`File Properties`,
      menu: { name: 'Build', group: 2 },
      enabled: () => isSourceFile(getActiveFile() ?? ''),
      run: () => openPropertiesOf({ path: getActiveFile() ?? '', isFolder: false }),
    },
  ],
};
