import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { t } from '../../protocol/i18n';
import type { Backup } from '../../protocol/session';
import { errorCode, errorMessage, onEvent, request } from '../ipc';
import { baseName, isWithin } from '../paths';
import { mapTabs } from './editor-layout';
import { fileOfTab, openFilePaths, useEditors, useViewStates, viewStateKey } from './editors';
import type { monaco } from './monaco';
import { TextDocument, type DocumentState } from './text-document';

export interface LoadFailure {
  code?: string;
  message: string;
}

/** By path. A file is read when its tab is first shown, and dropped when its last tab closes. */
export const useDocuments = create<{ documents: Record<string, TextDocument>; failures: Record<string, LoadFailure> }>(
  () => ({
    documents: {},
    failures: {},
  }),
);

export const getDocument = (path?: string): TextDocument | undefined => useDocuments.getState().documents[path ?? ''];

export const allDocuments = (): TextDocument[] => Object.values(useDocuments.getState().documents);

/** The state of a file's document, or undefined while it has none. */
export function useDocumentState(path?: string): DocumentState | undefined {
  const state = useDocuments(({ documents }) => documents[path ?? '']?.state);
  return useSyncExternalStore(state?.subscribe ?? useDocuments.subscribe, () => state?.getState());
}

/** Calls back at each change to the text of any document. */
export function onDocumentEdited(
  listener: (document: TextDocument, event: monaco.editor.IModelContentChangedEvent) => void,
): void {
  const watch = (documents: TextDocument[]) => {
    for (const document of documents) document.model.onDidChangeContent((event) => listener(document, event));
  };
  watch(allDocuments());
  useDocuments.subscribe((_, before) => watch(allDocuments().filter((one) => before.documents[one.path] !== one)));
}

function keepKeys<Value>(record: Record<string, Value>, keep: (key: string) => boolean): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => keep(key)));
}

function addDocument(document: TextDocument): void {
  useDocuments.setState(({ documents, failures }) => ({
    documents: { ...documents, [document.path]: document },
    failures: keepKeys(failures, (path) => path !== document.path),
  }));
}

export async function loadDocument(path: string): Promise<void> {
  if (getDocument(path)) return;
  const isWanted = () => !getDocument(path) && openFilePaths().includes(path);
  try {
    const content = await request('files.read', { path });
    if (isWanted()) addDocument(new TextDocument(path, content));
  } catch (error) {
    const failure = { code: errorCode(error), message: errorMessage(error) };
    if (isWanted()) useDocuments.setState(({ failures }) => ({ failures: { ...failures, [path]: failure } }));
  }
}

export function restoreDocument(backup: Backup): void {
  const document = new TextDocument(backup.path, { ...backup, readOnly: false }, { unsaved: true });
  addDocument(document);
  void document.checkDisk();
}

/** Of the file, or of any below the folder. */
export const editedWithin = (path: string): TextDocument | undefined =>
  allDocuments().find((document) => document.dirty && isWithin(path, document.path));

/** Call before another file takes the path. */
export function refuseToReplaceEdits(path: string): void {
  const edited = editedWithin(path);
  if (edited) throw new Error(t`${baseName(edited.path)} has unsaved edits of its own. Save or close it first.`);
}

/** False if some unsaved edits have no backup. */
export async function flushBackups(): Promise<boolean> {
  return (await Promise.all(allDocuments().map((document) => document.flushBackup()))).every(Boolean);
}

/** Points tabs at new paths, taking their cursors along. */
export function retargetTabs(newPathOf: (path: string) => string): void {
  for (const { id, tabs } of useEditors.getState().groups) {
    for (const path of tabs.flatMap((tab) => fileOfTab(tab) ?? [])) {
      useViewStates.setState((states) => ({ [viewStateKey(id, newPathOf(path))]: states[viewStateKey(id, path)] }));
    }
  }
  useEditors.setState((layout) =>
    mapTabs(layout, (tab) => (fileOfTab(tab) ? { ...tab, argument: newPathOf(tab.argument) } : tab)),
  );
}

const renameListeners: ((newPathOf: (path: string) => string) => void)[] = [];

export function onRenamed(listener: (typeof renameListeners)[number]): void {
  renameListeners.push(listener);
}

/** After a file or folder was renamed, moves its tabs and their unsaved edits. */
export async function followRename(from: string, to: string): Promise<void> {
  const newPathOf = (path: string) => (isWithin(from, path) ? to + path.slice(from.length) : path);
  for (const listener of renameListeners) listener(newPathOf);
  // A model's URI is fixed, so each moved file gets a new document.
  const moved = allDocuments()
    .filter(({ path }) => isWithin(from, path))
    .map((old) => {
      getDocument(newPathOf(old.path))?.dispose();
      return new TextDocument(newPathOf(old.path), old.content, { unsaved: old.dirty });
    });
  moved.forEach(addDocument);
  // Sent before the old backups are dropped.
  const backedUp = Promise.all(moved.map((document) => document.flushBackup()));
  retargetTabs(newPathOf);
  await backedUp;
}

function dropClosedDocuments(): void {
  const open = new Set(openFilePaths());
  const closed = allDocuments().filter(({ path }) => !open.has(path));
  useDocuments.setState(({ documents, failures }) => ({
    documents: keepKeys(documents, (path) => open.has(path)),
    failures: keepKeys(failures, (path) => open.has(path)),
  }));
  for (const document of closed) document.dispose();
  const keys = new Set(
    useEditors.getState().groups.flatMap(({ id, tabs }) => tabs.map((tab) => viewStateKey(id, tab.argument))),
  );
  useViewStates.setState((states) => keepKeys(states, (key) => keys.has(key)), true);
}

function recheck(isAffected: (path: string) => boolean): void {
  for (const document of allDocuments()) if (isAffected(document.path)) void document.checkDisk();
  for (const path of Object.keys(useDocuments.getState().failures)) if (isAffected(path)) void loadDocument(path);
}

/** Keeps documents in step with the tabs and the disk. */
export function trackDocuments(): void {
  useEditors.subscribe(dropClosedDocuments);
  onEvent('files.changed', (changes) => recheck((path) => changes.some((change) => isWithin(change.path, path))));
  onEvent('workspace.trustChanged', () => recheck(() => true));
  // Network drives and exhausted watchers report nothing.
  window.addEventListener('focus', () => recheck(() => true));
}
