/** Keeps the main process's copy of each C, C++ and CUDA file up to date, and asks it questions. */
import { create } from 'zustand';
import type { RequestName, RequestParams, RequestResult } from '../../../protocol/contract';
import type { ServerStatus } from '../../../protocol/language';
import { allDocuments, useDocuments } from '../../editor/documents';
import { SOURCE_LANGUAGES, type monaco } from '../../editor/monaco';
import type { TextDocument } from '../../editor/text-document';
import { onEvent, request } from '../../ipc';
import { useSelection } from '../../shell/selection';
import { fromRange } from './positions';

export const useServer = create<{ status: ServerStatus }>(() => ({ status: { state: 'idle' } }));

/** How many questions are waiting for other files to be parsed. */
export const useSearches = create(() => ({ running: 0 }));

export function withProgress<Result>(search: Promise<Result>): Promise<Result> {
  const add = (step: number) => useSearches.setState(({ running }) => ({ running: running + step }));
  add(1);
  return search.finally(() => add(-1));
}

export const isServerReady = (): boolean => useServer.getState().status.state === 'ready';

export const hasLanguageFeatures = (model?: monaco.editor.ITextModel | null): boolean =>
  SOURCE_LANGUAGES.includes(model?.getLanguageId() ?? '');

const documentOf = (model: monaco.editor.ITextModel): TextDocument | undefined =>
  allDocuments().find((document) => document.model === model);

type QueryName = {
  [Name in RequestName]: RequestParams<Name> extends { id: number; path: string } ? Name : never;
}[RequestName];

let lastId = 0;

/** Null if the token was cancelled, the model is not an open file's, or clangd is not running. */
export async function query<Name extends QueryName>(
  name: Name,
  model: monaco.editor.ITextModel,
  params: Omit<RequestParams<Name>, 'id' | 'path'>,
  token: monaco.CancellationToken,
): Promise<RequestResult<Name> | null> {
  const path = documentOf(model)?.path;
  if (path === undefined || token.isCancellationRequested) return null;
  const id = ++lastId;
  const listener = token.onCancellationRequested(() => void request('language.cancel', { id }).catch(console.warn));
  // The compiler cannot see that the parts add up to this name's parameters.
  const send = request as (name: Name, params: object) => Promise<RequestResult<Name>>;
  return send(name, { ...params, id, path }).finally(() => listener.dispose());
}

/** For what the editor asks by itself, where a failure is not worth an interruption. */
export function quietly<Result>(answer: Promise<Result>): Promise<Result | null> {
  return answer.catch((error: unknown) => {
    console.warn(error);
    return null;
  });
}

function mirror({ path, model }: TextDocument): void {
  const open = () => void quietly(request('language.open', { path, text: model.getValue() }));
  open();
  model.onDidChangeContent(({ changes, isFlush, isEolChange }) => {
    if (isFlush || isEolChange) return open();
    const sent = changes.map(({ range, rangeOffset: offset, rangeLength: length, text: insert }) => ({
      range: fromRange(range),
      offset,
      length,
      insert,
    }));
    void quietly(request('language.change', { path, changes: sent }));
  });
  model.onWillDispose(() => void quietly(request('language.close', { path })));
}

export function connect(): void {
  onEvent('language.status', (status) => useServer.setState({ status }));

  const configure = () =>
    void quietly(request('language.configure', { configuration: useSelection.getState().configuration }));
  configure();
  useSelection.subscribe(({ configuration }, before) => configuration !== before.configuration && configure());

  const mirrored = new WeakSet<TextDocument>();
  const mirrorNewDocuments = () => {
    for (const document of allDocuments()) {
      if (mirrored.has(document) || document.model.isDisposed() || !hasLanguageFeatures(document.model)) continue;
      mirrored.add(document);
      mirror(document);
    }
  };
  mirrorNewDocuments();
  useDocuments.subscribe(mirrorNewDocuments);
}
