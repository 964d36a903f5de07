import { t } from '../../protocol/i18n';
import { baseName } from '../paths';
import { getDocument, loadDocument } from './documents';
import { activeTab, showTab } from './editor-layout';
import { openFilePaths, TEXT_TAB, useEditors } from './editors';
import type { monaco } from './monaco';

export interface DocumentEdit {
  path: string;
  range: monaco.IRange;
  /** What the range must still hold. */
  before: string;
  text: string;
}

function openBehind(paths: string[]): void {
  const added = paths.filter((path) => !openFilePaths().includes(path));
  useEditors.setState((before) => {
    const front = activeTab(before);
    const layout = added.reduce((changed, argument) => showTab(changed, { kind: TEXT_TAB, argument }), before);
    return front ? showTab(layout, front) : layout;
  });
}

/** Edits every file or none. They become unsaved tabs, so that saving, undo and backups work as for typing. */
export async function editDocuments(edits: DocumentEdit[], token?: monaco.CancellationToken): Promise<void> {
  const byPath = Map.groupBy(edits, ({ path }) => path);
  openBehind([...byPath.keys()]);
  await Promise.all([...byPath.keys()].map(loadDocument));
  if (token?.isCancellationRequested) return;
  const checked = [...byPath].map(([path, own]) => {
    const document = getDocument(path);
    if (!document) throw new Error(t`${baseName(path)} cannot be opened.`);
    if (document.state.getState().readOnly) throw new Error(t`${baseName(path)} is read-only.`);
    const { model } = document;
    if (own.some(({ range, before }) => model.getValueInRange(range) !== before)) {
      throw new Error(t`${baseName(path)} has changed in the meantime. Try again.`);
    }
    return { model, own };
  });
  for (const { model, own } of checked) {
    model.pushStackElement();
    model.pushEditOperations(null, own, () => null);
    model.pushStackElement();
  }
}
