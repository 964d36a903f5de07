/** Breakpoints and the current line in the editors. */
import type { Breakpoint } from '../../../protocol/debug';
import { allDocuments, onDocumentEdited, onRenamed, useDocuments } from '../../editor/documents';
import { forEveryEditor, monaco } from '../../editor/monaco';
import type { TextDocument } from '../../editor/text-document';
import { useDebugSetup } from '../../shell/layout';
import { showContextMenu } from '../../ui/context-menu';
import { breakpointMenu } from './breakpoint-dialog';
import { allBreakpoints, changeBreakpoints, iconOf, limitsOf, sourceFileOf, toggleBreakpoint } from './breakpoints';
import { editedLine } from './built-text';
import { problemOf, useDebug } from './store';

interface Marks {
  /** Decorations, with the ids of their breakpoints in the same order. */
  decorations: string[];
  ids: number[];
  current: string[];
  /** Each breakpoint's line when the text was last as on disk. */
  savedLines: Map<number, number>;
}

const marks = new WeakMap<TextDocument, Marks>();

function marksOf(document: TextDocument): Marks {
  const known = marks.get(document);
  if (known) return known;
  const made: Marks = { decorations: [], ids: [], current: [], savedLines: new Map() };
  marks.set(document, made);
  document.state.subscribe(({ dirty }) => {
    if (dirty || document.model.isDisposed()) return;
    // An undo makes the text clean before the edit is announced.
    followEdit(document);
    drawBreakpoints(document);
  });
  return made;
}

/** It holds to the line's first character, so a new line typed above or before it leaves it with its code. */
function onLine({ model }: TextDocument, line: number, options: monaco.editor.IModelDecorationOptions) {
  const shown = Math.min(line, model.getLineCount());
  const column = model.getLineFirstNonWhitespaceColumn(shown) || 1;
  const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  return { range: new monaco.Range(shown, column, shown, column + 1), options: { ...options, stickiness } };
}

function drawBreakpoints(document: TextDocument): void {
  if (document.model.isDisposed()) return;
  const own = marksOf(document);
  const breakpoints = allBreakpoints().filter(({ file }) => file === document.path);
  const decorate = (breakpoint: Breakpoint) => {
    const problem = problemOf(useDebug.getState(), breakpoint.id);
    const text = [limitsOf(breakpoint), problem].filter(Boolean).join('\n');
    return onLine(document, breakpoint.line, {
      glyphMarginClassName: `codicon-${iconOf(breakpoint, problem)} breakpoint-mark ${breakpoint.enabled ? '' : 'off'}`,
      glyphMarginHoverMessage: text ? asCode(text) : undefined,
    });
  };
  own.decorations = document.model.deltaDecorations(own.decorations, breakpoints.map(decorate));
  own.ids = breakpoints.map(({ id }) => id);
  if (!document.dirty) own.savedLines = new Map(breakpoints.map(({ id, line }) => [id, line]));
}

/** Indented, so that nothing in it is read as Markdown. */
export const asCode = (text: string): monaco.IMarkdownString => ({ value: text.replace(/^/gm, '    ') });

function drawCurrentLine(document: TextDocument): void {
  if (document.model.isDisposed()) return;
  const { phase, stop, frame } = useDebug.getState();
  const own = marksOf(document);
  const shown = phase === 'paused' ? [...new Set([stop?.frames[0], frame])] : [];
  const decorations = shown.flatMap((one) => {
    if (one?.file !== document.path) return [];
    const kind = one !== stop?.frames[0] ? 'caller' : stop.reason === 'fault' ? 'fault' : 'next';
    const glyphMarginClassName = `codicon-debug-stackframe current-mark ${kind}`;
    return onLine(document, editedLine(one), {
      isWholeLine: true,
      className: `current-line-${kind}`,
      glyphMarginClassName,
      zIndex: 1,
    });
  });
  own.current = document.model.deltaDecorations(own.current, decorations);
}

/** Two that come to one line become one. */
function moveBreakpoints(lines: Map<number, number>): void {
  if (allBreakpoints().every(({ id, line }) => (lines.get(id) ?? line) === line)) return;
  changeBreakpoints((all) => {
    const moved = all.map((own) => ({ ...own, line: lines.get(own.id) ?? own.line }));
    return [...new Map(moved.map((own) => [`${own.line}:${own.file}`, own])).values()];
  });
}

function followEdit(document: TextDocument): void {
  const { decorations, ids } = marksOf(document);
  const lineOf = (index: number) => document.model.getDecorationRange(decorations[index] ?? '')?.startLineNumber ?? 1;
  moveBreakpoints(new Map(ids.map((id, index) => [id, lineOf(index)])));
}

function listenToMargin(editor: monaco.editor.ICodeEditor): void {
  const placeOf = ({ target }: monaco.editor.IEditorMouseEvent) => {
    const isInMargin = target.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN && !target.detail.isAfterLines;
    const file = isInMargin ? sourceFileOf(editor.getModel()) : undefined;
    return file && target.position ? { file, line: target.position.lineNumber } : undefined;
  };
  const hint = editor.createDecorationsCollection();
  editor.onMouseMove((mouse) => {
    const line = placeOf(mouse)?.line;
    const options = { glyphMarginClassName: 'codicon-debug-breakpoint breakpoint-hint', zIndex: -1 };
    if (line !== hint.getRange(0)?.startLineNumber)
      hint.set(line ? [{ range: new monaco.Range(line, 1, line, 1), options }] : []);
  });
  editor.onMouseLeave(() => hint.clear());
  editor.onMouseDown((mouse) => {
    const place = placeOf(mouse);
    if (place && mouse.event.leftButton) toggleBreakpoint(place);
  });
  editor.onContextMenu((mouse) => {
    const place = placeOf(mouse);
    if (place) showContextMenu(mouse.event.browserEvent, breakpointMenu(place));
  });
}

export function trackGutters(): void {
  const drawAll = () => {
    for (const document of allDocuments()) drawBreakpoints(document);
  };
  forEveryEditor(listenToMargin);
  onDocumentEdited(followEdit);
  onRenamed((newPathOf) => changeBreakpoints((all) => all.map((own) => ({ ...own, file: newPathOf(own.file) }))));
  useDebugSetup.subscribe(drawAll);
  useDebug.subscribe((now, before) => {
    if (now.problems !== before.problems || now.unbuilt !== before.unbuilt) drawAll();
    if (now.frame !== before.frame || now.phase !== before.phase || now.editedFiles !== before.editedFiles)
      allDocuments().forEach(drawCurrentLine);
  });
  useDocuments.subscribe(({ documents }, before) => {
    for (const [path, closed] of Object.entries(before.documents)) {
      const wasDiscarded = !documents[path] && closed.dirty && allBreakpoints().some(({ file }) => file === path);
      if (wasDiscarded) moveBreakpoints(marksOf(closed).savedLines);
    }
    for (const opened of Object.values(documents).filter((own) => before.documents[own.path] !== own)) {
      drawBreakpoints(opened);
      drawCurrentLine(opened);
    }
  });
  drawAll();
}
