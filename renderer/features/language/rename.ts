import { listed, plural, t } from '../../../protocol/i18n';
import type { Renaming } from '../../../protocol/language';
import { editDocuments } from '../../editor/edit-documents';
import type { monaco } from '../../editor/monaco';
import { errorMessage } from '../../ipc';
import { baseName } from '../../paths';
import { notify } from '../../ui/notifications';
import { query, withProgress } from './client';
import { fromPosition, toEdit, toRange } from './positions';

const MAX_PLACES_NAMED = 5;

async function applyRename(
  { files, leftOver }: Renaming,
  oldName: string,
  token: monaco.CancellationToken,
): Promise<void> {
  const edits = files.flatMap(({ path, edits: own }) =>
    own.map((edit) => ({ ...toEdit(edit), path, before: oldName })),
  );
  await editDocuments(edits, token);
  if (token.isCancellationRequested) return;
  if (files.length > 1) {
    notify('info', t`Renamed ${oldName} in ${plural(files.length, '# file', '# files')}. Save All keeps the change.`);
  }
  if (leftOver.length > 0) {
    const places = leftOver.slice(0, MAX_PLACES_NAMED).map(({ path, line }) => `${baseName(path)}:${line}`);
    const more = leftOver.length - places.length;
    notify(
      'warning',
      more > 0
        ? t`Check ${listed(places)} and ${more} more: ${oldName} is not renamed in a macro's body or under a false #if.`
        : t`Check ${listed(places)}: ${oldName} is not renamed in a macro's body or under a false #if.`,
    );
  }
}

export const renameProvider: monaco.languages.RenameProvider = {
  async resolveRenameLocation(model, position, token) {
    const refuse = (rejectReason: string) => ({ rejectReason, text: '', range: model.getFullModelRange() });
    try {
      const range = await query('language.prepareRename', model, { position: fromPosition(position) }, token);
      if (!range) return refuse(t`There is no name to rename here.`);
      return { range: toRange(range), text: model.getValueInRange(toRange(range)) };
    } catch (error) {
      return refuse(errorMessage(error));
    }
  },
  // Monaco can edit only files that are open, and reports failures only to the console.
  async provideRenameEdits(model, position, newName, token) {
    const oldName = model.getWordAtPosition(position)?.word ?? '';
    try {
      const params = { position: fromPosition(position), newName };
      const renaming = await withProgress(query('language.rename', model, params, token));
      if (renaming) await applyRename(renaming, oldName, token);
      else notify('warning', t`${oldName} was not renamed, because the search for it was interrupted.`);
    } catch (error) {
      notify('error', t`${oldName} was not renamed. ${errorMessage(error)}`);
    }
    return undefined;
  },
};
