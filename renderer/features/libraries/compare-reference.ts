/** Pins a reference file in the viewer, and shows where the program's output is outside the tolerance. */
import { DEFAULT_TOLERANCE } from '../../../protocol/frame-tolerance';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { baseName, joinPath } from '../../paths';
import { workspaceFolder } from '../../shell/workspace';
import { notify } from '../../ui/notifications';
import { pick } from '../../ui/quick-pick';
import { startBuild } from '../build/store';
import { FILE, viewFile } from '../viewer/files';
import { PROGRAM } from '../viewer/program-frames';
import { findStream, shownStream, showStream, useViewer } from '../viewer/store';
import { streamKey } from '../viewer/streams';

export const isReferenceFile = (path: string): boolean => /\.npy$/i.test(path);

/** With no output in the viewer yet, the program is run for it. */
export async function compareWithReference(path: string): Promise<void> {
  const shown = shownStream();
  const output =
    shown && shown.source !== FILE ? shown : useViewer.getState().streams.findLast(({ source }) => source === PROGRAM);
  await viewFile(path);
  const { shots, problem } = findStream(streamKey(FILE, path)) ?? {};
  const shot = shots?.at(-1);
  if (!shot || problem) return notify('warning', problem ?? t`${baseName(path)} could not be read.`);
  const { tolerance = DEFAULT_TOLERANCE } = useViewer.getState();
  useViewer.setState({ tolerance, pinned: { shot, label: baseName(path) }, compareMode: 'difference' });
  if (output) showStream(output.key);
  else await startBuild({ run: true });
}

export async function chooseReference(): Promise<void> {
  const path = await pick({
    placeholder: t`The .npy file with the expected values`,
    emptyText: t`No .npy file matches. Save one with numpy.save. Files that .gitignore lists are only in the explorer.`,
    find: async (text) =>
      (await request('search.files', { text: isReferenceFile(text) ? text : `${text}.npy` }))
        .filter(isReferenceFile)
        .map((file) => ({ label: file, value: joinPath(workspaceFolder(), file) })),
  });
  if (path) await compareWithReference(path);
}
