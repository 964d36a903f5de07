import { useCallback, useSyncExternalStore } from 'react';
import { t } from '../../../protocol/i18n';
import { getDocument, useDocumentState } from '../../editor/documents';
import { useActiveEditor, useActiveFile } from '../../editor/editors';
import { monaco } from '../../editor/monaco';
import { StatusButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { pickFrom } from '../../ui/quick-pick';
import { runEditorAction } from './edit-commands';
import { changeEncoding, changeLineEnds, encodingLabel } from './formats';

const languageName = (language?: monaco.languages.ILanguageExtensionPoint) =>
  language?.aliases?.[0] ?? language?.id ?? '';

async function changeLanguage(model: monaco.editor.ITextModel): Promise<void> {
  const items = monaco.languages
    .getLanguages()
    .map((language) => ({ label: languageName(language), value: language.id }));
  const id = await pickFrom(t`Highlight the file as`, items);
  if (id) monaco.editor.setModelLanguage(model, id);
}

/** A string read from the active editor, kept up to date. A typed character is painted first. */
function useEditorText(
  event: 'onDidChangeCursorPosition' | 'onDidChangeModelContent' | 'onDidChangeModelLanguage',
  read: (editor: monaco.editor.ICodeEditor) => string | undefined,
): string | undefined {
  const { editor } = useActiveEditor();
  const subscribe = useCallback(
    (update: () => void) => {
      const onChange = () => requestAnimationFrame(() => setTimeout(update));
      const listeners = [editor?.[event](onChange), editor?.onDidChangeModel(onChange)];
      return () => listeners.forEach((listener) => listener?.dispose());
    },
    [editor, event],
  );
  return useSyncExternalStore(subscribe, () => editor && read(editor));
}

function CursorPosition() {
  const position = useEditorText(
    'onDidChangeCursorPosition',
    (editor) => t`Ln ${editor.getPosition()?.lineNumber ?? 1}, Col ${editor.getPosition()?.column ?? 1}`,
  );
  return (
    <StatusButton tooltip={t`Go to Line`} onPress={() => runEditorAction('editor.action.gotoLine')}>
      {position}
    </StatusButton>
  );
}

export function EditorStatus() {
  const path = useActiveFile();
  const state = useDocumentState(path);
  const lineEnd = useEditorText('onDidChangeModelContent', (editor) =>
    editor.getModel()?.getEOL() === '\r\n' ? 'CRLF' : 'LF',
  );
  const languageId = useEditorText('onDidChangeModelLanguage', (editor) => editor.getModel()?.getLanguageId());
  const document = getDocument(path);
  if (!document || !state || !languageId) return null;
  return (
    <>
      <CursorPosition />
      <StatusButton tooltip={t`Reopen or Save with Encoding`} onPress={() => attempt(() => changeEncoding(document))}>
        {encodingLabel(state.format)}
      </StatusButton>
      <StatusButton
        tooltip={t`Change Line Ends`}
        isDisabled={state.readOnly}
        onPress={() => attempt(() => changeLineEnds(document))}
      >
        {state.format.mixedLineEnds ? t`Mixed` : lineEnd}
      </StatusButton>
      <StatusButton tooltip={t`Change Language`} onPress={() => attempt(() => changeLanguage(document.model))}>
        {languageName(monaco.languages.getLanguages().find(({ id }) => id === languageId))}
      </StatusButton>
    </>
  );
}
