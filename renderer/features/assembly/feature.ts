import { isHeaderFile, isSourceFile } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import { getActiveFile } from '../../editor/editors';
import { baseName } from '../../paths';
import type { Feature } from '../../shell/feature';
import { AssemblyView } from './assembly-view';
import { registerGrammars } from './grammars';
import { ASSEMBLY_TAB, showAssembly } from './placement';
import { rememberBuilds } from './store';

function activeSource(): string | undefined {
  const file = getActiveFile();
  return file && (isSourceFile(file) || isHeaderFile(file)) ? file : undefined;
}

export const assemblyFeature: Feature = {
  start() {
    registerGrammars();
    rememberBuilds();
  },
  tabKinds: [
    {
      kind: ASSEMBLY_TAB,
      icon: 'file-binary',
      title: (file) => t`Assembly: ${baseName(file)}`,
      component: AssemblyView,
    },
  ],
  commands: [
    {
      id: 'assembly.show',
      title: t`Show PTX and SASS`,
      shortcut: 'Mod+Shift+X',
      menu: { name: 'View', group: 2 },
      enabled: () => activeSource() !== undefined,
      run() {
        const file = activeSource();
        if (file) showAssembly(file);
      },
    },
  ],
};
