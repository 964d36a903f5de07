import { useLayoutEffect, useRef } from 'react';
import type { Assembly, SourceLine } from '../../../protocol/assembly';
import { t } from '../../../protocol/i18n';
import { EDITOR_OPTIONS } from '../../editor/code-editor';
import { monaco } from '../../editor/monaco';
import { themeToken } from '../../shell/theme';
import { SourceLink } from './source-link';

const OPTIONS = {
  ...EDITOR_OPTIONS,
  readOnly: true,
  readOnlyMessage: { value: t`This is what the compiler made. Press Enter to go to its source.` },
  ariaLabel: t`Assembly`,
  folding: false,
  guides: { indentation: false },
  scrollBeyondLastLine: false,
  renderLineHighlightOnlyWhenFocus: true,
} satisfies monaco.editor.IEditorOptions;

/** One column, because the baseline's unchanged lines carry the listing's register numbers and not their own. */
const DIFF_OPTIONS = {
  renderSideBySide: false,
  renderOverviewRuler: true,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  lineNumbers: 'off',
} satisfies monaco.editor.IDiffEditorOptions;

/** By source. They outlast the editor, which goes when its tab is not in front or a comparison starts or ends. */
const scrollTops = new Map<string, number>();

function createEditor(host: HTMLElement, isDiff: boolean) {
  const options = { ...OPTIONS, fontFamily: themeToken('--font-code') };
  const model = monaco.editor.createModel('');
  if (!isDiff) {
    const editor = monaco.editor.create(host, { ...options, model });
    return { editor, model, owned: [editor, model] };
  }
  const original = monaco.editor.createModel('');
  const diff = monaco.editor.createDiffEditor(host, { ...options, ...DIFF_OPTIONS });
  const models = diff.createViewModel({ original, modified: model });
  diff.setModel(models);
  const detach = { dispose: () => diff.setModel(null) };
  return { editor: diff.getModifiedEditor(), model, original, owned: [detach, models, diff, original, model] };
}

/** Replacing the whole value is far faster than an edit, but puts the view back at the top. */
function fill(model: monaco.editor.ITextModel | undefined, text: string, language: string): void {
  if (!model) return;
  monaco.editor.setModelLanguage(model, language);
  if (model.getValue(monaco.editor.EndOfLinePreference.LF) !== text) model.setValue(text);
}

interface ListingEditorProps {
  file: string;
  assembly: Assembly;
  /** Must not change between renders. */
  onOrigin: (origin: SourceLine[]) => void;
}

export function ListingEditor({ file, assembly, onOrigin }: ListingEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const parts = useRef<ReturnType<typeof createEditor> & { link: SourceLink; subject?: string }>(undefined);
  const isDiff = assembly.comparison !== undefined;

  useLayoutEffect(() => {
    if (!host.current) return;
    const created = createEditor(host.current, isDiff);
    const link = new SourceLink(created.editor, onOrigin);
    parts.current = { ...created, link };
    return () => {
      scrollTops.set(file, created.editor.getScrollTop());
      for (const owned of [link, ...created.owned]) owned.dispose();
    };
  }, [file, isDiff, onOrigin]);

  useLayoutEffect(() => {
    if (!parts.current) return;
    const { editor, model, original, link, subject: shown } = parts.current;
    const { format, kernel, listing, comparison } = assembly;
    const subject = `${format} ${kernel}`;
    const [top, left, position] = [editor.getScrollTop(), editor.getScrollLeft(), editor.getPosition()];
    fill(original, comparison?.text ?? '', format);
    fill(model, listing.text, format);
    const addressOf = (line: number) => listing.addresses[line - 1] ?? '';
    if (!original) editor.updateOptions({ lineNumbers: format === 'sass' ? addressOf : 'on' });
    if (shown === undefined) {
      editor.layout();
      editor.setScrollTop(scrollTops.get(file) ?? 0);
    } else if (shown === subject) {
      if (position) editor.setPosition(position);
      editor.setScrollPosition({ scrollTop: top, scrollLeft: left });
    }
    link.show(listing, shown === undefined ? !scrollTops.has(file) : shown !== subject);
    parts.current.subject = subject;
  }, [file, assembly]);

  // A disposed editor leaves its classes on the element, so each kind gets its own.
  return <div key={String(isDiff)} ref={host} className="code-editor monaco-component assembly-listing" />;
}
