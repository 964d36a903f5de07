import { setMaxListeners } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { Rebuild } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { isInside } from '../paths';
import { runTool, type ToolResult } from '../process/run-tool';
import type { Toolchain } from '../toolchain/toolchain';
import { markUsed } from './content-cache';
import { FileStamps } from './file-stamps';
import { whileLocked } from './folder-lock';
import type { RemoteBuilder } from './remote-builder';
import type { Session, Step } from './step';
import { StepRecords } from './step-records';
import { writeWorkFiles } from './work-folder';

export interface Outcome extends ToolResult {
  step: Step;
  /** False if it was up to date, in which case the log is that of its last run. */
  ran: boolean;
  why?: Rebuild;
  /** It will be up to date for as long as the files that it read stay as they were. */
  isRecorded: boolean;
}

export interface ExecuteOptions {
  workDir: string;
  toolchain: Toolchain;
  signal?: AbortSignal;
  rebuild?: boolean;
  /** Comes to hold every file that the steps depend on. */
  stamps?: FileStamps;
  /** Runs the commands, if the toolchain is another machine's. */
  remote?: RemoteBuilder;
  onStart?: (step: Step) => void;
  onEnd?: (outcome: Outcome) => void | Promise<void>;
}

/** This thread spends about a tenth as long on a shortcut as its tools do, so with more it would leave cores idle. */
const MAX_SHORTCUTS = 8;
/** With every core busy for long, running phases side by side gains nothing, and caching them costs that tenth. */
const MAX_WAITING_STEPS = 16;

function startSession(options: ExecuteOptions, temporary: string): Session {
  const { workDir, toolchain, signal, remote, rebuild = false } = options;
  const stamps = remote?.stamps ?? options.stamps ?? new FileStamps(workDir);
  const cores = pLimit(remote?.cores ?? availableParallelism());
  const underWay = new Map<string, Promise<unknown>>();
  const common = { ...toolchain.environment, TMPDIR: temporary, TMP: temporary, TEMP: temporary };
  return {
    workDir,
    toolchain,
    environment: common,
    rebuild,
    stamps,
    runTool: (command, environment = common) =>
      cores(() => remote?.runTool(command) ?? runTool(command, { environment, workingDirectory: workDir, signal })),
    together<Result>(key: string, work: () => Promise<Result>) {
      const result = underWay.get(key) ?? work().finally(() => underWay.delete(key));
      underWay.set(key, result);
      return result as Promise<Result>;
    },
  };
}

async function runActions(step: Step, session: Session, remote?: RemoteBuilder): Promise<ToolResult> {
  let log = '';
  const actions = [...step.actions];
  for (const action of actions) {
    const result = await ('run' in action
      ? (remote?.runTask(action, actions) ?? action.run(session.workDir))
      : session.runTool(action));
    if (!result.ok && step.fallback && action === step.actions.at(-1)) {
      actions.push(...step.fallback);
      continue;
    }
    log += result.log;
    if (!result.ok) return { ok: false, log };
  }
  return { ok: true, log };
}

/** Runs what is out of date, in parallel. A failure skips only the steps that need its output; they have no outcome. */
export async function execute(steps: Step[], options: ExecuteOptions): Promise<Outcome[]> {
  const { workDir, toolchain, signal, remote, onStart, onEnd } = options;
  const temporary = path.join(workDir, 'temporary');
  const session = startSession(options, temporary);
  const records = new StepRecords(workDir, toolchain, session.stamps);
  const limit = pLimit(remote?.cores ?? availableParallelism());
  if (signal) setMaxListeners(0, signal);
  const judged = new Map(remote ? steps.map((step) => [step, records.filesToJudge(step)]) : []);
  await remote?.send(steps, [...judged.values()].flat());

  let shortcutsUnderWay = 0;
  async function tryShortcut(step: Step) {
    if (!step.shortcut) return undefined;
    if (shortcutsUnderWay >= MAX_SHORTCUTS)
      return { declined: t`${MAX_SHORTCUTS} files were already compiling in phases` };
    // A host keeps no phases, so there they gain only from a spare core for each step.
    const isBusy = remote
      ? 2 * (limit.activeCount + limit.pendingCount) > remote.cores
      : limit.pendingCount > MAX_WAITING_STEPS;
    if (isBusy) return { declined: t`so many files were waiting that no core was free` };
    shortcutsUnderWay++;
    return step.shortcut(step, session).finally(() => shortcutsUnderWay--);
  }

  async function produce(step: Step, reason: string): Promise<Outcome> {
    const startedMs = Date.now();
    const short = await tryShortcut(step);
    if (short && 'ok' in short) {
      const { ok, log, read, phases } = short;
      const isRecorded = ok && records.rememberRead(step, log, startedMs, read);
      return { step, ok, log, ran: true, why: { reason, phases }, isRecorded };
    }
    const [actions, declined] = short && 'instead' in short ? [[short.instead]] : [step.actions, short];
    const [, { ok, log }] = await Promise.all([remote?.clear(step), runActions({ ...step, actions }, session, remote)]);
    if (ok) await remote?.collect(step, judged.get(step) ?? [], () => records.filesToRemember(step));
    const isRecorded = ok && records.remember(step, log, startedMs);
    return { step, ok, log, ran: true, why: { reason, ...declined }, isRecorded };
  }

  async function run(step: Step, reason: string): Promise<Outcome> {
    signal?.throwIfAborted();
    onStart?.(step);
    const output = path.resolve(workDir, step.output);
    records.forget(step);
    for (const folder of [temporary, path.dirname(output)]) mkdirSync(folder, { recursive: true });
    writeWorkFiles(workDir, { texts: step.files ?? {}, links: {} });
    return produce(step, reason).catch((error: unknown) => {
      // A tool that was stopped leaves half a file.
      rmSync(output, { force: true });
      throw error;
    });
  }

  /** Configurations that share a build folder write the same program, and none may record another's as its own. */
  function runAlone(step: Step, reason: string): Promise<Outcome> {
    const output = path.resolve(workDir, step.output);
    if (isInside(workDir, output)) return run(step, reason);
    return whileLocked(`${output}.warpbench`, signal, () => run(step, reason));
  }

  /** Calls `otherwise` with the reason if the step is out of date. */
  async function reuse(step: Step, otherwise: (reason: string) => Promise<Outcome>): Promise<Outcome> {
    const verdict = session.rebuild && !step.shared ? { reason: t`a rebuild was asked for` } : records.judge(step);
    return 'log' in verdict ? { step, ok: true, ran: false, isRecorded: true, ...verdict } : otherwise(verdict.reason);
  }

  async function complete(step: Step): Promise<Outcome | undefined> {
    const earlier = await Promise.all(step.after.map(outcomeOf));
    if (!earlier.every((outcome) => outcome?.ok)) return undefined;
    if (step.shared) markUsed(path.dirname(step.output));
    const runShared = () =>
      whileLocked(step.output, signal, async () => {
        await remote?.look(records.filesToJudge(step));
        return reuse(step, (reason) => run(step, reason));
      });
    const outcome = await reuse(step, (reason) => limit(() => (step.shared ? runShared() : runAlone(step, reason))));
    await onEnd?.(outcome);
    return outcome;
  }

  const started = new Map<Step, Promise<Outcome | undefined>>();
  function outcomeOf(step: Step): Promise<Outcome | undefined> {
    const outcome = started.get(step) ?? complete(step);
    started.set(step, outcome);
    return outcome;
  }

  // Every tool has ended before the caller hears of a failure and gives up the work folder.
  const settled = await Promise.allSettled(steps.map(outcomeOf));
  await rm(temporary, { recursive: true, force: true });
  return settled.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value ?? [];
  });
}
