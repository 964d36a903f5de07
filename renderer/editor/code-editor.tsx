import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { t } from '../../protocol/i18n';
import { themeToken } from '../shell/theme';
import { useActiveEditor, useReveal, useViewStates, viewStateKey, type Place } from './editors';
import { monaco } from './monaco';
import type { TextDocument } from './text-document';

export const EDITOR_OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  automaticLayout: true,
  fontSize: 13,
  lineHeight: 20,
  minimap: { enabled: false },
  padding: { top: 6 },
  scrollbar: { verticalScrollbarSize: 12, horizontalScrollbarSize: 10, useShadows: false },
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  // The native Cut and Paste commands reach a text area, but not an EditContext.
  editContext: false,
  readOnlyMessage: { value: t`This file is read-only. Use File > Save As to edit a copy.` },
};

const createEditor = (host: HTMLElement) =>
  monaco.editor.create(host, {
    ...EDITOR_OPTIONS,
    fontFamily: themeToken('--font-code'),
    ariaLabel: t`Editor content. F6 moves to the next pane.`,
    glyphMargin: true,
    lineNumbersMinChars: 3,
  });

/** The first editor measures fonts and compiles much code, which is better done before the user opens a file. */
export function warmUpEditor(): void {
  if (monaco.editor.getEditors().length > 0) return;
  const host = document.body.appendChild(document.createElement('div'));
  const [editor, model] = [createEditor(host), monaco.editor.createModel('__global__ void k() {}', 'cuda')];
  editor.setModel(model);
  editor.layout({ width: 400, height: 100 });
  editor.dispose();
  model.dispose();
  host.remove();
}

function moveTo(editor: monaco.editor.ICodeEditor, { line, column = 1, length = 0 }: Place): void {
  const range = new monaco.Range(line, column, line, column + length);
  // A new editor has not been measured yet.
  editor.layout();
  editor.setSelection(range);
  editor.revealRangeInCenterIfOutsideViewport(range, monaco.editor.ScrollType.Immediate);
}

interface CodeEditorProps {
  groupId: number;
  isActive: boolean;
  /** Undefined while there is nothing to show. */
  document?: TextDocument;
  readOnly: boolean;
}

/** A group's one Monaco editor, which changes models as the tabs change. */
export function CodeEditor({ groupId, isActive, document, readOnly }: CodeEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const { pending } = useReveal();

  useLayoutEffect(() => {
    if (!host.current) return;
    const created = createEditor(host.current);
    setEditor(created);
    return () => created.dispose();
  }, []);

  useLayoutEffect(() => {
    if (!editor || !document || document.model.isDisposed()) return;
    const key = viewStateKey(groupId, document.path);
    editor.setModel(document.model);
    editor.layout();
    editor.restoreViewState((useViewStates.getState()[key] ?? null) as monaco.editor.ICodeEditorViewState | null);
    const remember = () => editor.getModel() && useViewStates.setState({ [key]: editor.saveViewState() });
    const listeners = [editor.onDidChangeCursorSelection(remember), editor.onDidScrollChange(remember)];
    return () => {
      for (const listener of listeners) listener.dispose();
      editor.setModel(null);
    };
  }, [editor, document, groupId]);

  useEffect(() => editor?.updateOptions({ readOnly }), [editor, readOnly]);

  useLayoutEffect(() => {
    if (!editor || !document || !isActive) return;
    useActiveEditor.setState({ editor });
    return () => useActiveEditor.setState((active) => (active.editor === editor ? { editor: undefined } : active));
  }, [editor, document, isActive]);

  useLayoutEffect(() => {
    if (!editor || !document || !isActive || !pending) return;
    useReveal.setState({ pending: undefined });
    if (pending.place) moveTo(editor, pending.place);
    if (pending.focus) editor.focus();
  }, [editor, document, isActive, pending]);

  // Monaco puts its context menu beside the editor, where only this class gives it the theme's colours.
  return <div ref={host} className="code-editor monaco-component" hidden={!document} />;
}
