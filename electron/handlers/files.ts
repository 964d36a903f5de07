import { rm } from 'node:fs/promises';
import { dialog, shell } from 'electron';
import { isInside } from '../../core/paths';
import { followRename } from '../../core/project/renames';
import { readForEditing, saveEdits } from '../../core/text/edited-file';
import { UserError } from '../../core/user-error';
import type { fileRequests } from '../../protocol/files';
import { t } from '../../protocol/i18n';
import type { Handlers } from '../../protocol/request';
import { describeFailure } from '../failure';
import { createEntry, listFolder, renameEntry } from '../files/entries';
import type { Workspace } from '../workspace';

export function fileHandlers(workspace: Workspace): Handlers<typeof fileRequests> {
  const { access, folder, session, window } = workspace;
  const outsideFiles = session.loadOutsideFiles().then((files) => {
    for (const file of files) access.allow(file);
    return new Set(files);
  });

  const readOnlyFiles = session.loadOutsideFiles('readOnly').then((files) => {
    for (const file of files) access.allowReading(file);
    return new Set(files);
  });

  async function checkDocument(requested: string, { writes = false } = {}): Promise<string> {
    const lists = { editable: await outsideFiles, readOnly: await readOnlyFiles };
    const file = await (writes ? access.check(requested) : access.checkReading(requested));
    const kind = access.isReadOnly(file) ? 'readOnly' : 'editable';
    const known = lists[kind];
    // The folder's watcher follows no links, is deaf on network drives, and says nothing at all about a file
    // that is replaced and then deleted in quick succession.
    workspace.watcher.poll(file);
    if (!isInside(folder, file) && !known.has(file)) {
      await session.saveOutsideFiles([...known.add(file)], kind).catch(console.error);
    }
    return file;
  }

  return {
    'files.list': async ({ path }) => listFolder(await access.check(path)),
    'files.read': async ({ path, encoding }) => {
      const content = await readForEditing(await checkDocument(path), encoding);
      return { ...content, readOnly: content.readOnly || access.isReadOnly(path) };
    },
    'files.save': async (save) => {
      const copyOf = save.copyOf && (await checkDocument(save.copyOf));
      return { version: await saveEdits({ ...save, path: await checkDocument(save.path, { writes: true }), copyOf }) };
    },
    'files.create': async ({ path, kind }) => createEntry(await access.checkEntry(path), kind),
    'files.rename': async ({ path, newPath }) => {
      const [from, to] = [await access.checkEntry(path), await access.checkEntry(newPath)];
      await renameEntry(from, to);
      await followRename(from, to, folder, (file) => access.check(file)).catch((error: unknown) =>
        workspace.warn(t`The project file still has the old name. ${describeFailure(error).message}`),
      );
    },
    'files.delete': async ({ path, permanently }) => {
      const entry = await access.checkEntry(path);
      if (permanently) return rm(entry, { recursive: true });
      await shell.trashItem(entry).catch(() => {
        throw new UserError('no-trash', t`It could not be moved to the trash.`);
      });
    },
    'files.showInFileManager': async ({ path }) => shell.showItemInFolder(await access.checkReading(path)),
    'files.chooseToOpen': async () => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: folder,
        properties: ['openFile', 'multiSelections'],
      });
      for (const file of filePaths) access.allow(file);
      return filePaths;
    },
    'files.chooseToSave': async ({ path }) => {
      const { filePath } = await dialog.showSaveDialog(window, {
        defaultPath: path,
        properties: ['showOverwriteConfirmation'],
      });
      if (!filePath) return null;
      access.allow(filePath);
      return filePath;
    },
  };
}
