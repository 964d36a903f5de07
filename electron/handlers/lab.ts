/** The Lab has a process of its own: its frames are too large for JSON, and must not wait behind a check. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter, ResponseError } from 'vscode-jsonrpc/node';
import { CANCEL_TUNE, FRAME, INTERRUPT, MEASURE, PROPOSE, QUEUE, TUNE, TUNE_PROGRESS } from '../../core/lab/methods';
import { PixelReader } from '../../core/lab/pixel-files';
import type { LabRequest } from '../../core/lab/subject';
import { UserError } from '../../core/user-error';
import { parseDeviceChoice } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import type { Inputs, labRequests } from '../../protocol/lab';
import type { Selection } from '../../protocol/project';
import type { QueueState } from '../../protocol/remote';
import type { Handlers } from '../../protocol/request';
import { ownCommand } from '../own-command';
import type { ProjectContext } from '../project-context';
import type { Workspace } from '../workspace';

function asUserError(error: unknown): never {
  const diagnostic = error instanceof ResponseError ? (error.data as Diagnostic | undefined) : undefined;
  if (!diagnostic) throw error;
  const { code, message, file, line, fix } = diagnostic;
  throw new UserError(code, line ? `${path.basename(file)}:${line}: ${message}` : message, { file, fix });
}

export function labHandlers(workspace: Workspace, projects: ProjectContext): Handlers<typeof labRequests> {
  let running: ReturnType<typeof start> | undefined;
  /** Counts stops, so that a request from before one starts nothing after it. */
  let stops = 0;

  function start() {
    const { program, args, environment } = ownCommand('serve-lab');
    const child = spawn(program, args, {
      env: environment,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    });
    const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
    const jobs = new Map<string, QueueState>();
    const forget = () => {
      // Its jobs end with it, and it is no longer heard.
      for (const state of jobs.values()) workspace.send('remote.queue', { ...state, phase: 'ended' });
      jobs.clear();
      connection.dispose();
      if (running?.connection === connection) running = undefined;
    };
    const ended = once(child, 'exit').then(forget, forget);
    connection.onNotification(TUNE_PROGRESS, (progress) => workspace.send('tune.progress', progress));
    connection.onNotification(QUEUE, (state) => {
      jobs.set(state.job, state);
      workspace.send('remote.queue', state);
    });
    connection.listen();
    const idle: { lane: number; reader: PixelReader }[] = [];
    let lanes = 0;
    return {
      connection,
      async frame(inputs: Inputs, request?: LabRequest) {
        const { lane, reader } = idle.pop() ?? { lane: lanes++, reader: new PixelReader() };
        try {
          const { result, stem } = await connection.sendRequest(FRAME, { inputs, request, lane });
          return result && (await reader.restore(result, stem));
        } finally {
          // Electron has copied this reply before the Lab can answer another request.
          idle.push({ lane, reader });
        }
      },
      stop(): Promise<void> {
        forget();
        if (child.connected) child.disconnect();
        return ended;
      },
    };
  }

  function connect(since = stops) {
    workspace.requireTrust();
    workspace.signal.throwIfAborted();
    if (since !== stops) throw new UserError('stopped', t`The Lab was stopped.`);
    return (running ??= start());
  }

  function stop() {
    stops++;
    return running?.stop();
  }

  async function requestFor({
    folder,
    device,
    configuration,
    drafts,
  }: Selection & { folder: string; drafts: [string, string][] }) {
    // This machine needs no compiler to use another's.
    const tools = parseDeviceChoice(device).host ? undefined : projects.toolchain();
    const [toolchain, target] = await Promise.all([tools, workspace.access.check(folder)]);
    return { target, device, configuration, toolchain, drafts: new Map(drafts) };
  }

  workspace.own(stop);
  workspace.trustChanged.subscribe((trusted) => trusted || void stop());
  return {
    'lab.propose': async ({ file, kernel, launch, ...sources }) => {
      const [since, request] = [stops, await requestFor(sources)];
      return connect(since)
        .connection.sendRequest(PROPOSE, { ...request, file, kernel, launch })
        .catch(asUserError);
    },
    'lab.frame': async ({ subject, inputs }) => {
      const [since, request] = [
        stops,
        subject && { ...(await requestFor(subject)), launch: subject.launch, preferred: subject.activeFile },
      ];
      const result = await connect(since).frame(inputs, request);
      projects.allowFilesOf({ diagnostics: result?.diagnostics ?? [], kernels: [] });
      return result;
    },
    'lab.measure': async () => (await running?.connection.sendRequest(MEASURE).catch(asUserError)) ?? null,
    'lab.interrupt': () => running?.connection.sendRequest(INTERRUPT),
    'lab.stop': stop,
    'tune.run': async ({ launch, activeFile: preferred, ...sources }) => {
      const [since, request] = [stops, await requestFor(sources)];
      return connect(since)
        .connection.sendRequest(TUNE, { ...request, launch, preferred })
        .catch(asUserError);
    },
    'tune.cancel': () => running?.connection.sendRequest(CANCEL_TUNE),
  };
}
