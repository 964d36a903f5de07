import type { FileFormat } from '../../protocol/files';
import { t } from '../../protocol/i18n';
import type { EditorGroup, Tab } from '../../protocol/session';
import { errorCode, errorMessage, request } from '../ipc';
import { baseName } from '../paths';
import { ask } from '../ui/dialogs';
import { notify } from '../ui/notifications';
import { allDocuments, refuseToReplaceEdits, retargetTabs } from './documents';
import { filterTabs } from './editor-layout';
import { changeEditors, focusEditor, openFilePaths, useEditors } from './editors';
import type { TextDocument } from './text-document';

type Encoding = Pick<FileFormat, 'encoding' | 'bom'>;

/** Without the mark, Visual Studio's compiler reads UTF-8 in the system's code page. */
const UTF8_WITH_BOM: Encoding = { encoding: 'utf-8', bom: true };

async function wantsUtf8(document: TextDocument, error: unknown): Promise<boolean> {
  const answer = await ask({
    title: t`Save ${baseName(document.path)} as UTF-8?`,
    message: t`${errorMessage(error)} UTF-8 can hold every character. Nothing has been saved yet.`,
    choices: { convert: t`Save as UTF-8` },
  });
  return answer !== undefined;
}

/** Saves, asking about whatever is in the way. False if the text is still unsaved; the user has been told why. */
export async function saveDocument(
  document: TextDocument,
  options: { overwrite?: boolean; encoding?: Encoding } = {},
): Promise<boolean> {
  const name = baseName(document.path);
  try {
    await document.save(options);
    return true;
  } catch (error) {
    if (errorCode(error) === 'unencodable') {
      return (await wantsUtf8(document, error)) && saveDocument(document, { ...options, encoding: UTF8_WITH_BOM });
    }
    if (errorCode(error) === 'changed-on-disk') {
      const answer = await ask({
        title: t`${name} has changed on disk`,
        message: t`Another program wrote to the file after you began editing. Saving would replace its changes with yours.`,
        choices: { overwrite: t`Overwrite`, reload: t`Reload from Disk` },
        risky: true,
      });
      if (answer === 'overwrite') return saveDocument(document, { ...options, overwrite: true });
      if (answer === 'reload') await document.reload();
      return answer !== undefined;
    }
    notify(
      'error',
      t`${name} was not saved. ${errorMessage(error)} Your edits are still here: try again, or use File > Save As.`,
    );
    return false;
  }
}

/** Writes the text to a file of the user's choice, and turns its tabs to that file. */
export async function saveDocumentAs(document: TextDocument): Promise<void> {
  const path = await request('files.chooseToSave', { path: document.path });
  if (path === null) return;
  if (path === document.path) {
    await saveDocument(document, { overwrite: true });
    return;
  }
  refuseToReplaceEdits(path);
  const write = (encoding?: Encoding) => {
    const { text, format } = document.content;
    return request('files.save', {
      path,
      text,
      format: { ...format, ...encoding },
      replaces: null,
      copyOf: document.path,
    });
  };
  try {
    await write();
  } catch (error) {
    if (errorCode(error) !== 'unencodable') throw error;
    if (!(await wantsUtf8(document, error))) return;
    await write(UTF8_WITH_BOM);
  }
  retargetTabs((other) => (other === document.path ? path : other));
  focusEditor();
}

/** Saves every file with edits. False if any is still unsaved; the user has been told why. */
export async function saveAll(): Promise<boolean> {
  let savedAll = true;
  for (const document of allDocuments()) {
    if (document.dirty && !(await saveDocument(document))) savedAll = false;
  }
  return savedAll;
}

/** Closes the tabs that pass the test, after asking about edits that no other tab would show. */
export async function closeTabs(shouldClose: (tab: Tab, group: EditorGroup) => boolean): Promise<void> {
  const keep = (tab: Tab, group: EditorGroup) => !shouldClose(tab, group);
  const staying = openFilePaths(filterTabs(useEditors.getState(), keep));
  for (const document of allDocuments().filter(({ dirty, path }) => dirty && !staying.includes(path))) {
    const answer = await ask({
      title: t`Save changes to ${baseName(document.path)}?`,
      message: t`Your edits will be lost if you close it without saving.`,
      choices: { save: t`Save`, discard: t`Don't Save` },
    });
    if (!answer || (answer === 'save' && !(await saveDocument(document)))) return;
  }
  changeEditors((layout) => filterTabs(layout, keep));
}
