import { useEffect } from 'react';
import { t } from '../../protocol/i18n';
import { request } from '../ipc';
import { baseName } from '../paths';
import { Banner, Button, EmptyState } from '../ui/controls';
import { attempt } from '../ui/notifications';
import { CodeEditor } from './code-editor';
import { loadDocument, useDocuments, useDocumentState, type LoadFailure } from './documents';
import { focusEditor } from './editors';
import { saveDocument, saveDocumentAs } from './saving';
import type { DocumentState, TextDocument } from './text-document';

function DiskBanner({ document, state }: { document: TextDocument; state: DocumentState }) {
  const name = baseName(document.path);
  const button = (label: string, action: () => unknown) => (
    <Button
      onPress={() => {
        attempt(action);
        focusEditor();
      }}
    >
      {label}
    </Button>
  );
  if (state.disk === 'changed') {
    return (
      <Banner icon="warning" text={t`${name} has changed on disk and differs from the text here.`}>
        {button(t`Reload from Disk`, () => document.reload())}
        {button(t`Keep My Edits`, () => document.keepEdits())}
      </Banner>
    );
  }
  if (state.disk === 'deleted') {
    return (
      <Banner icon="warning" text={t`${name} was deleted or moved on disk.`}>
        {button(t`Save to Restore It`, () => saveDocument(document))}
      </Banner>
    );
  }
  if (!state.readOnly) return null;
  return (
    <Banner icon="lock" text={t`${name} is read-only.`}>
      {button(t`Save a Copy…`, () => saveDocumentAs(document))}
    </Banner>
  );
}

function LoadProblem({ path, failure }: { path: string; failure: LoadFailure }) {
  const needsOtherProgram = failure.code === 'binary-file' || failure.code === 'file-too-large';
  return (
    <EmptyState icon={needsOtherProgram ? 'file-binary' : 'warning'} title={t`Cannot open ${baseName(path)}`}>
      <p>{failure.message}</p>
      {needsOtherProgram ? (
        <Button
          onPress={() => attempt(() => request('files.showInFileManager', { path }))}
        >{t`Show in File Manager`}</Button>
      ) : (
        <Button onPress={() => void loadDocument(path)}>{t`Try Again`}</Button>
      )}
    </EmptyState>
  );
}

/** The text side of a group. It stays mounted, with no path, while another kind of tab is in front. */
export function TextPage({ path, groupId, isActive }: { path?: string; groupId: number; isActive: boolean }) {
  const document = useDocuments(({ documents }) => documents[path ?? '']);
  const failure = useDocuments(({ failures }) => failures[path ?? '']);
  const state = useDocumentState(path);
  useEffect(() => {
    if (path) void loadDocument(path);
  }, [path]);
  return (
    <>
      {document && state && <DiskBanner document={document} state={state} />}
      {path && failure && <LoadProblem path={path} failure={failure} />}
      <CodeEditor groupId={groupId} isActive={isActive} document={document} readOnly={state?.readOnly ?? false} />
    </>
  );
}
