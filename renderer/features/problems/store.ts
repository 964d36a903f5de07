/** One list from the last build, the check that follows each edit, and what other features publish. */
import { create } from 'zustand';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { onDocumentEdited } from '../../editor/documents';
import { openFile } from '../../editor/editors';
import { onEvent } from '../../ipc';
import { useBuild } from '../build/store';
import { useCheck } from '../check/store';
import { followEdits } from './follow-edits';

export const useProblems = create<{ problems: Diagnostic[]; selected: number }>(() => ({ problems: [], selected: -1 }));

const keyOf = ({ file, line, message }: Diagnostic) => JSON.stringify([file, line, message]);

function without(problems: Diagnostic[], others: Diagnostic[]): Diagnostic[] {
  const keys = new Set(others.map(keyOf));
  return problems.filter((problem) => !keys.has(keyOf(problem)));
}

/** Errors come first, each with the compiler's notes that follow it. */
function errorsFirst(diagnostics: Diagnostic[]): Diagnostic[] {
  let isError = false;
  const groups = Object.groupBy(diagnostics, ({ severity, code }) => {
    if (severity !== 'note' || code.startsWith('launch-')) isError = severity === 'error';
    return isError ? 'errors' : 'others';
  });
  return [...(groups.errors ?? []), ...(groups.others ?? [])];
}

const found = { checked: [] as Diagnostic[], inHostCode: [] as Diagnostic[], built: [] as Diagnostic[] };
const published = new Map<string, Diagnostic[]>();

function publish(): void {
  const live = [...found.checked, ...without(found.inHostCode, found.checked)];
  // A build for the CPU device words the same mistake differently.
  const placeOf = ({ file, line, severity }: Diagnostic) => [file, line, severity].join();
  const taken = new Set(live.filter(({ line, code }) => line !== null && !code.includes('launch')).map(placeOf));
  const compiled = [...live, ...without(found.built, live).filter((one) => !taken.has(placeOf(one)))];
  const problems = errorsFirst([...compiled, ...[...published.values()].flat()]);
  useProblems.setState((before) => {
    const chosen = before.problems[before.selected];
    return { problems, selected: chosen ? problems.findIndex((problem) => keyOf(problem) === keyOf(chosen)) : -1 };
  });
}

/**
 * Lists and underlines a feature's problems, in place of those that it published before. An empty list clears them.
 * They move with their lines as the text is edited.
 */
export function publishProblems(owner: string, problems: Diagnostic[]): void {
  published.set(owner, problems);
  publish();
}

/** For a problem that has been dealt with. The next check or build has the last word. */
export function forgetProblem(problem: Diagnostic): void {
  found.built = without(found.built, [problem]);
  publish();
}

export function openProblem(index: number, { focus = true } = {}): void {
  const problem = useProblems.getState().problems[index];
  if (!problem) return;
  useProblems.setState({ selected: index });
  const { file, line, column } = problem;
  // A problem of the whole project may name its folder.
  if (line !== null || /\.\w+$/.test(file)) openFile(file, line === null ? undefined : { line, column }, { focus });
}

export function stepProblem(step: 1 | -1): void {
  const { problems, selected } = useProblems.getState();
  openProblem((Math.max(selected, step < 0 ? 0 : -1) + step + problems.length) % problems.length);
}

export function trackProblems(): void {
  /** Since the last build read them. */
  let edited = new Set<string>();
  const typedDuringBuild = new Set<string>();

  function publishCurrent(): void {
    const { files = [] } = useCheck.getState().result ?? {};
    const sheetsChanged = [...edited].some((file) => /\.jsonc?$/i.test(file));
    // A check compiles but does not link, so a linker's word stands until the place that it names is edited.
    const isOutdated = ({ file, code }: Diagnostic) =>
      sheetsChanged || (/^(ld|nvlink|LNK\d+)$/.test(code) ? edited.has(file) : files.some((read) => edited.has(read)));
    found.built = found.built.filter((problem) => !files.includes(problem.file) || !isOutdated(problem));
    publish();
  }

  onDocumentEdited(({ path }, { changes }) => {
    for (const paths of [edited, typedDuringBuild]) paths.add(path);
    for (const [owner, problems] of published) {
      const moved = followEdits(problems, path, changes);
      if (moved !== problems) publishProblems(owner, moved);
    }
  });
  onEvent('files.changed', (changes) => changes.forEach(({ path }) => edited.add(path)));
  useBuild.subscribe(({ result, progress }, before) => {
    if (progress && !before.progress) typedDuringBuild.clear();
    if (result === before.result) return;
    edited = new Set(typedDuringBuild);
    found.built = result?.diagnostics ?? [];
    publishCurrent();
  });
  useCheck.subscribe(({ result }, before) => {
    if (result === before.result) return;
    const { diagnostics = [], coversHostCode = true } = result ?? {};
    // Host code is compiled last. What it showed stays until then, or it would blink at each key.
    if (coversHostCode) found.inHostCode = without(diagnostics, found.checked);
    found.checked = coversHostCode ? without(diagnostics, found.inHostCode) : diagnostics;
    publishCurrent();
  });
}
