import { t } from '../../../protocol/i18n';
import { allDocuments, getDocument } from '../../editor/documents';
import { getActiveFile, useActiveEditor } from '../../editor/editors';
import { registerLenses, type LensRow } from '../../editor/lenses';
import { monaco } from '../../editor/monaco';
import { attempt, notify } from '../../ui/notifications';
import { runInLab } from './actions';
import { findKernels } from './find-kernels';

interface KernelAction {
  id: string;
  title: string;
  tooltip: (kernel: string) => string;
  run: (file: string, kernel: string) => unknown;
}

const actions: KernelAction[] = [];

function rowsOf(model: monaco.editor.ITextModel): LensRow[] {
  const file = allDocuments().find((document) => document.model === model)?.path;
  return findKernels(file ? model.getValue() : '').map(({ name, line }) => ({
    line,
    commands: () =>
      actions.map(({ id, title, tooltip }) => ({ id, title, tooltip: tooltip(name), arguments: [file, name] })),
  }));
}

/** Offers an action above each kernel. One search of the text serves them all. */
export function addKernelLens(action: KernelAction): void {
  monaco.editor.registerCommand(action.id, (_, file: string, kernel: string) =>
    attempt(() => action.run(file, kernel)),
  );
  if (actions.push(action) === 1) registerLenses(rowsOf);
}

export function trackLabLenses(): void {
  addKernelLens({
    id: 'warpbench.runInLab',
    title: t`Run in Lab`,
    tooltip: (kernel) => t`Run ${kernel} alone, again at every edit`,
    run: runInLab,
  });
}

/** Acts on the kernel that the cursor is in or after, or else the file's first. */
export async function withKernelAtCursor(run: KernelAction['run']): Promise<void> {
  const document = getDocument(getActiveFile());
  const cursor = useActiveEditor.getState().editor?.getPosition()?.lineNumber ?? 1;
  const kernels = findKernels(document?.model.getValue() ?? '');
  const kernel = kernels.findLast(({ line }) => line <= cursor) ?? kernels[0];
  if (document && kernel) await run(document.path, kernel.name);
  else notify('info', t`Open a file that defines a __global__ function first.`);
}

export const runKernelAtCursor = (): Promise<void> => withKernelAtCursor(runInLab);
