import { t } from '../../../protocol/i18n';
import { getActiveFile, openFile, openFilePaths } from '../../editor/editors';
import { request } from '../../ipc';
import { baseName, joinPath, parentPath } from '../../paths';
import type { Feature } from '../../shell/feature';
import { displayPath, workspaceFolder } from '../../shell/workspace';
import { FileIcon } from '../../ui/file-icon';
import { pick } from '../../ui/quick-pick';

async function findFiles(typed: string) {
  // Takes a location as compilers print it.
  const [, text = '', line, column = 1] = /^(.*?)(?::(\d+)(?::(\d+))?)?:?$/.exec(typed.trim()) ?? [];
  const place = line ? { line: Number(line), column: Number(column) } : undefined;
  const found = (await request('search.files', { text })).map((file) => joinPath(workspaceFolder(), file));
  const active = getActiveFile();
  const first = text ? [] : place && active ? [active] : openFilePaths();
  return [...new Set([...first, ...found])].map((path) => ({
    label: baseName(path),
    detail: displayPath(parentPath(path)),
    icon: <FileIcon path={path} />,
    value: { path, place },
  }));
}

export const quickOpenFeature: Feature = {
  commands: [
    {
      id: 'go.file',
      title: t`Go to File…`,
      shortcut: 'Mod+P',
      menu: { name: 'Go', group: 0 },
      async run() {
        const chosen = await pick({
          placeholder: t`Type a file name, with :line if you like`,
          emptyText: t`No file matches. Files that .gitignore lists are only in the explorer.`,
          find: findFiles,
        });
        if (chosen) openFile(chosen.path, chosen.place);
      },
    },
  ],
};
