/** The user's breakpoints and watches. */
import type { Breakpoint, SourceLine } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { allDocuments } from '../../editor/documents';
import { useActiveEditor } from '../../editor/editors';
import { SOURCE_LANGUAGES, type monaco } from '../../editor/monaco';
import { useDebugSetup } from '../../shell/layout';
import { formatCoordinates } from './store';

export const allBreakpoints = (): Breakpoint[] => useDebugSetup.getState().breakpoints;

export const breakpointAt = ({ file, line }: SourceLine): Breakpoint | undefined =>
  allBreakpoints().find((own) => own.file === file && own.line === line);

/** Undefined for a model that is not a source file. */
export const sourceFileOf = (model: monaco.editor.ITextModel | null | undefined): string | undefined =>
  model && SOURCE_LANGUAGES.includes(model.getLanguageId())
    ? allDocuments().find((document) => document.model === model)?.path
    : undefined;

export function cursorLine(): SourceLine | undefined {
  const { editor } = useActiveEditor.getState();
  const [file, line] = [sourceFileOf(editor?.getModel()), editor?.getPosition()?.lineNumber];
  return file && line ? { file, line } : undefined;
}

export function changeBreakpoints(change: (breakpoints: Breakpoint[]) => Breakpoint[]): void {
  useDebugSetup.setState({ breakpoints: change(allBreakpoints()) });
}

/** Changes the breakpoint on a line, and adds one if there is none. */
export function putBreakpoint({ file, line }: SourceLine, change: Partial<Breakpoint> = {}): void {
  const earlier = breakpointAt({ file, line });
  if (earlier) return changeBreakpoints((all) => all.map((own) => (own === earlier ? { ...own, ...change } : own)));
  const id = Math.max(0, ...allBreakpoints().map((own) => own.id)) + 1;
  changeBreakpoints((all) => [...all, { id, file, line, enabled: true, condition: '', ...change }]);
}

export function removeBreakpoints(removed: Breakpoint[]): void {
  changeBreakpoints((all) => all.filter((own) => !removed.includes(own)));
}

export function toggleBreakpoint(place: SourceLine): void {
  const earlier = breakpointAt(place);
  if (earlier) removeBreakpoints([earlier]);
  else putBreakpoint(place);
}

export function toggleEnabled(place: SourceLine): void {
  const earlier = breakpointAt(place);
  if (earlier) putBreakpoint(place, { enabled: !earlier.enabled });
}

/** What limits a breakpoint, on one line. */
export function limitsOf({ only, condition }: Breakpoint): string {
  const thread = only && t`block ${formatCoordinates(only.block)}, thread ${formatCoordinates(only.thread)}`;
  return [thread, condition].filter(Boolean).join('; ');
}

/** A codicon's name. */
export function iconOf(breakpoint: Breakpoint, problem?: string): string {
  if (problem && breakpoint.enabled) return 'debug-breakpoint-unverified';
  return limitsOf(breakpoint) ? 'debug-breakpoint-conditional' : 'debug-breakpoint';
}

export function addWatch(expression: string): void {
  useDebugSetup.setState(({ watches }) => ({ watches: [...new Set([...watches, expression])] }));
}

export function replaceWatch(earlier: string, expression: string): void {
  useDebugSetup.setState(({ watches }) => ({
    watches: [...new Set(watches.map((own) => (own === earlier ? expression : own)))],
  }));
}

export function removeWatch(expression: string): void {
  useDebugSetup.setState(({ watches }) => ({ watches: watches.filter((own) => own !== expression) }));
}
