import type { Diagnostic, QuickFix } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { editDocuments } from '../../editor/edit-documents';
import { monaco, SOURCE_LANGUAGES } from '../../editor/monaco';
import { request } from '../../ipc';
import { attempt, notify } from '../../ui/notifications';
import { problemsIn } from './markers';
import { forgetProblem } from './store';

const APPLY = 'warpbench.applyQuickFix';

/** Text is changed in its tab, where Undo takes it back. Properties are written at once, as in the form. */
export async function applyQuickFix(problem: Diagnostic, { title, changes }: QuickFix): Promise<void> {
  const lineChanges = changes.filter((change) => 'line' in change);
  await editDocuments(
    lineChanges.map(({ file, line, before, after }) => ({
      path: file,
      range: new monaco.Range(line, 1, line, before.length + 1),
      before,
      text: after,
    })),
  );
  const propertyChanges = changes.filter((change) => 'address' in change);
  for (const { address, edit } of propertyChanges) await request('properties.edit', { ...address, edit });
  if (propertyChanges.length > 0) notify('info', t`Saved in the project's properties: ${title}.`);
  forgetProblem(problem);
}

/** Offers the fixes under the editor's light bulb. */
export function registerQuickFixes(): void {
  monaco.editor.registerCommand(APPLY, (_, problem: Diagnostic, fix: QuickFix) =>
    attempt(() => applyQuickFix(problem, fix)),
  );
  monaco.languages.registerCodeActionProvider([...SOURCE_LANGUAGES, 'json'], {
    provideCodeActions(model, { startLineNumber, endLineNumber }) {
      const here = problemsIn(model).filter(
        ({ line }) => line !== null && line >= startLineNumber && line <= endLineNumber,
      );
      const actions = here.flatMap((problem) =>
        (problem.quickFixes ?? []).map((fix) => ({
          title: fix.title,
          kind: 'quickfix',
          command: { id: APPLY, title: fix.title, arguments: [problem, fix] },
        })),
      );
      return { actions, dispose() {} };
    },
  });
}
