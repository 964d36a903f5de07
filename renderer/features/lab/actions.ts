import type { PropertyChange } from '../../../protocol/diagnostic';
import { isHeaderFile, isSourceFile, PROJECT_FILE_NAME } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import { FRAMES_PER_SECOND, type Slot } from '../../../protocol/lab';
import type { LabLaunch, WrittenArgument } from '../../../protocol/launch';
import { getDocument, onDocumentEdited } from '../../editor/documents';
import { saveDocument } from '../../editor/saving';
import { onEvent, request } from '../../ipc';
import { baseName, joinPath } from '../../paths';
import { showPanelTab } from '../../shell/layout';
import { useSelection } from '../../shell/selection';
import { ensureTrusted, useWorkspace } from '../../shell/workspace';
import { markStale } from '../viewer/show';
import { argumentsOf, changeInputs, fail, refresh, refreshAfterEdit, SOURCE, step } from './loop';
import { IDLE, sourcesOf, useLab } from './store';

export async function writeChanges(changes: PropertyChange[]): Promise<void> {
  for (const { address, edit } of changes) {
    const sheet = getDocument(address.sheet ?? joinPath(address.folder, PROJECT_FILE_NAME));
    // Typed edits to the same file go first, or the two would conflict.
    if (sheet?.dirty && !(await saveDocument(sheet))) throw new Error(t`Save or revert ${baseName(sheet.path)} first.`);
    await request('properties.edit', { ...address, edit });
    await sheet?.checkDisk();
  }
  refresh({ sources: true });
}

/** Sets one key below a field of the launch. */
export async function writeLaunch(
  field: keyof LabLaunch,
  key: string,
  value: PropertyChange['edit']['value'],
): Promise<void> {
  const home = useLab.getState().setup?.homes[field];
  if (home) await writeChanges([{ address: home.address, edit: { keyPath: [...home.keyPath, key], value } }]);
}

/** Shows the value at once, and writes nothing. */
export const tryArgument = ({ group, name }: Slot, value: WrittenArgument): void =>
  changeInputs(({ changed }) => ({ changed: { ...changed, [group]: { ...changed[group], [name]: value } } }));

export async function writeArgument(slot: Slot, value: WrittenArgument): Promise<void> {
  // Compared as text, since a write that ends meanwhile puts back an equal copy.
  const standIn = (): string | undefined => JSON.stringify(useLab.getState().inputs.changed[slot.group]?.[slot.name]);
  const before = standIn();
  await writeLaunch(slot.group, slot.name, JSON.parse(JSON.stringify(value)) as PropertyChange['edit']['value']);
  // A slider's earlier value would wait for ever to be seen in the sheet, and hide this one.
  if (before !== undefined && standIn() === before) tryArgument(slot, value);
}

export async function runInLab(file: string, kernel: string, launch?: string): Promise<void> {
  if (!(await ensureTrusted())) return;
  const { folder } = await request('project.locate', { file });
  const [chosen, before] = [{ folder, file, kernel }, useLab.getState()];
  const isSame = before.chosen?.file === file && before.chosen.kernel === kernel;
  const { history, setup } = isSame ? before : IDLE;
  useLab.setState({ ...IDLE, chosen, history, setup, isHeld: before.isHeld, isCompiling: true, isPlaying: true }, true);
  markStale(SOURCE, t`Stale`);
  showPanelTab('lab');
  const isCurrent = () => useLab.getState().chosen === chosen;
  try {
    await request('lab.interrupt');
    const proposal = await request('lab.propose', { ...sourcesOf(chosen), file, kernel, launch });
    if (isCurrent()) await writeChanges(proposal.changes);
    if (!isCurrent()) return;
    useLab.setState({ chosen: { ...chosen, launch: proposal.launch } });
    refresh({ sources: true });
  } catch (error) {
    if (isCurrent()) fail(error);
  }
}

export async function runAgain(): Promise<void> {
  const { chosen } = useLab.getState();
  if (chosen) await runInLab(chosen.file, chosen.kernel, chosen.launch);
}

export async function stopLab(): Promise<void> {
  useLab.setState(IDLE, true);
  await request('lab.stop');
}

export function togglePlaying(): void {
  useLab.setState(({ isPlaying }) => ({ isPlaying: !isPlaying }));
  refresh();
}

export const stepOnce = (): void => step(1 / FRAMES_PER_SECOND);

export const startOver = (): void => changeInputs(() => ({ frame: 0, timeSeconds: 0 }));

export function trackLab(): void {
  const isCode = (file: string) => isSourceFile(file) || isHeaderFile(file) || /\.jsonc?$/i.test(file);
  const isData = (file: string) => {
    const { setup } = useLab.getState();
    return setup && argumentsOf(setup).some((argument) => argument.file && baseName(argument.file) === baseName(file));
  };
  onDocumentEdited(({ path }) => isCode(path) && refreshAfterEdit());
  onEvent(
    'files.changed',
    (changes) => changes.some(({ path }) => isCode(path) || isData(path)) && refresh({ sources: true }),
  );
  useSelection.subscribe(
    (now, before) => (now.device !== before.device || now.configuration !== before.configuration) && refreshAfterEdit(),
  );
  useWorkspace.subscribe(({ trusted }) => trusted || useLab.setState(IDLE, true));
}
