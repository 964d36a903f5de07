import { create } from 'zustand';
import type {
  Choices,
  DeviceProperties,
  DoctorReport,
  Finding,
  Installation,
  InstallProgress,
  ToolchainSummary,
} from '../../../protocol/doctor';
import { installationName } from '../../../protocol/doctor-text';
import { sentences, t } from '../../../protocol/i18n';
import { openTab } from '../../editor/editors';
import { errorMessage, onEvent, request, RequestError } from '../../ipc';
import { useWorkspace } from '../../shell/workspace';
import { ask } from '../../ui/dialogs';
import { attempt, notify } from '../../ui/notifications';
import { checkSoon } from '../check/store';
import { restartServer } from '../language/server-status';

export const DOCTOR_TAB = 'doctor';

export type Section = 'Overview' | 'Compatibility' | 'Devices' | 'Tools';

interface DoctorState {
  section: Section;
  summary?: ToolchainSummary;
  report?: DoctorReport;
  /** Set while the machine is being examined. */
  activity?: string;
  failure?: string;
  /** Undefined until the driver has answered. */
  devices?: DeviceProperties[] | { failure: string };
  installing?: InstallProgress & { name: string };
  installFailure?: Finding;
}

export const useDoctor = create<DoctorState>(() => ({ section: 'Overview' }));

export function showDoctor(section: Section): void {
  useDoctor.setState({ section });
  openTab({ kind: DOCTOR_TAB, argument: '' });
}

async function loadSummary(): Promise<void> {
  const summary = useWorkspace.getState().trusted ? await request('doctor.summary').catch(() => undefined) : undefined;
  useDoctor.setState({ summary });
}

let latestExamination = 0;

/** The last report stays on show meanwhile. */
export async function examine({ refresh = false } = {}): Promise<void> {
  const examination = ++latestExamination;
  useDoctor.setState({ activity: t`Starting`, failure: undefined });
  const outcome = await request('doctor.examine', { refresh }).then(
    (report) => ({ report }),
    (error: unknown) => ({ report: undefined, failure: errorMessage(error) }),
  );
  if (examination !== latestExamination) return;
  useDoctor.setState({ ...outcome, activity: undefined });
  await Promise.all([loadSummary(), loadDevices()]);
}

async function loadDevices(): Promise<void> {
  const hasGpus = (useDoctor.getState().report?.gpus.length ?? 0) > 0;
  const devices = hasGpus
    ? await request('doctor.devices').catch((error: unknown) => ({ failure: errorMessage(error) }))
    : [];
  useDoctor.setState({ devices });
}

async function adoptTools(): Promise<void> {
  checkSoon();
  await Promise.all([examine(), restartServer()]);
}

export async function checkAgain(): Promise<void> {
  await examine({ refresh: true });
  checkSoon();
}

export async function choose(change: Choices): Promise<void> {
  await request('doctor.choose', change);
  await adoptTools();
}

export async function browse(key: 'nvcc' | 'hostCompiler'): Promise<void> {
  await request('doctor.browse', key);
  await adoptTools();
}

/** After its first line, the message is the end of the installer's output. */
function failureOf(error: unknown): Finding {
  const [message = '', ...output] = (error instanceof Error ? error.message : String(error)).split('\n');
  const fix = (error instanceof RequestError && error.details.fix) || t`Try again.`;
  return { severity: 'error', code: 'install-failed', message, fix, evidence: output.join('\n') };
}

export async function install(installation: Installation): Promise<void> {
  const name = installationName(installation);
  const isChosen = installation.name === 'toolkit' || installation.name === 'gcc';
  const answer = await ask({
    title: t`Install ${name}?`,
    message: sentences(
      t`It is downloaded from conda-forge, under its own licence, into a folder that only Warpbench uses.`,
      isChosen && t`Builds will use it from then on.`,
    ),
    choices: { install: t`Install` },
  });
  if (!answer) return;
  useDoctor.setState({ installing: { name, line: t`Starting` }, installFailure: undefined });
  const isInstalled = await request('doctor.install', installation).catch((error: unknown) =>
    useDoctor.setState({ installFailure: failureOf(error) }),
  );
  useDoctor.setState({ installing: undefined });
  if (!isInstalled) return;
  notify('info', t`${name} is installed.`);
  await adoptTools();
}

export function trackToolchain(): void {
  onEvent('doctor.examining', ({ activity }) => useDoctor.setState((state) => (state.activity ? { activity } : {})));
  onEvent('doctor.installing', (progress) =>
    useDoctor.setState(({ installing }) => ({ installing: installing && { name: installing.name, ...progress } })),
  );
  onEvent('workspace.trustChanged', () => attempt(loadSummary));
  // Tools are installed and removed in other windows.
  window.addEventListener('focus', () => attempt(loadSummary));
  attempt(loadSummary);
}
