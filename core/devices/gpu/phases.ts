/** Does what one nvcc command would, but runs its phases side by side and reuses each whose inputs are the same. */
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { cacheKey, readEntry, writeEntry } from '../../build/content-cache';
import type { Session, Shortcut, Step } from '../../build/step';
import { compilerVariables } from '../../build/step-records';
import { optionFilesOf } from '../../project/extra-flags';
import type { Toolkit } from '../../toolchain/toolkit';
import { NotUnderstood, parseDryRun, type DryRun } from './dry-run';
import { withFatbin } from './host-object';
import { checkHostOptions, PLANNED_FOLDER, planPhases, type Phase } from './phase-plan';
import { PhaseRunner } from './phase-runner';
import { PhaseSchedule } from './phase-schedule';
import { phaseScript } from './phase-script';

export interface PhasedCommand {
  toolkit: Toolkit;
  /** nvcc's, less those that name its outputs. */
  args: string[];
  /** What those hand to the host compiler, perhaps in a response file. */
  hostOptions: string[];
  /** Stop after preprocessing for the first architecture. */
  onlyPreprocess?: boolean;
  /** Where to leave PTX and machine code. */
  keptDir?: string;
}

async function askNvcc({ toolkit, args }: PhasedCommand, session: Session): Promise<DryRun> {
  const { workDir, toolchain, stamps, environment } = session;
  const planning = ['--dryrun', '--keep', `--keep-dir=${PLANNED_FOLDER}`, ...args, '-o', `${PLANNED_FOLDER}/output`];
  const ownFiles = ['nvcc', 'nvcc.profile'].map((name) => path.join(toolkit.root, 'bin', name));
  const key = cacheKey([
    [planning, workDir, toolkit, toolchain.host, compilerVariables(toolchain)],
    [environment.PATH, environment.LD_LIBRARY_PATH],
    toolchain.remote?.identity ??
      [toolkit.nvcc, toolchain.host.program, ...ownFiles].map((file) => stamps.of(file)?.stamp),
  ]);
  const known = session.rebuild ? undefined : readEntry<string>(key);
  if (known) return parseDryRun(known.facts);
  return session.together(key, async () => {
    const { ok, log } = await session.runTool({ program: toolkit.nvcc, args: planning });
    if (!ok) throw new NotUnderstood(t`it would not print its plan`);
    writeEntry(key, { facts: log, contents: [] });
    return parseDryRun(log);
  });
}

async function writeOutputs(
  command: PhasedCommand,
  phases: Phase[],
  schedule: PhaseSchedule,
  step: Step,
  workDir: string,
) {
  const mainOutput = async (phase: Phase | undefined) =>
    (await schedule.contentOf(phase?.outputs[0] ?? ''))?.bytes ?? Buffer.alloc(0);
  const write = (name: string, bytes: Buffer) => {
    // A new file, in case a killed build's tool still has the old one open.
    rmSync(path.join(workDir, name), { force: true });
    writeFileSync(path.join(workDir, name), bytes);
  };
  const { keptDir } = command;
  for (const phase of keptDir ? phases.filter(({ kind }) => kind === 'cicc' || kind === 'ptxas') : []) {
    write(`${keptDir}/${phase.outputs[0]}`, await mainOutput(phase));
  }
  const last = await mainOutput(phases.at(-1));
  write(step.output, phases.at(-1)?.kind === 'host compile' ? withFatbin(last, await mainOutput(phases.at(-2))) : last);
}

async function runPhases(command: PhasedCommand, step: Step, session: Session): ReturnType<Shortcut> {
  const [optionFile] = step.unit ? optionFilesOf(step.unit.settings) : [];
  if (optionFile) throw new NotUnderstood(t`some options are in ${optionFile}`);
  checkHostOptions(command.hostOptions);
  const dryRun = await askNvcc(command, session);
  const phases = planPhases(dryRun, session.toolchain.host.program).slice(0, command.onlyPreprocess ? 1 : undefined);
  if (session.toolchain.remote) {
    // Reusing a phase takes reading and rewriting its files, and those of a host are megabytes away.
    if (phases.at(-1)?.kind !== 'host compile') throw new NotUnderstood(t`it makes no object`);
    return { instead: phaseScript(phases, dryRun.variables, step) };
  }
  const runner = new PhaseRunner(session, step, dryRun.variables);
  const schedule = new PhaseSchedule(phases, runner, session);
  try {
    await Promise.allSettled(phases.map((phase) => schedule.resultOf(phase)));
    const results = await Promise.all(phases.map((phase) => schedule.resultOf(phase)));
    // nvcc stops at the first failure, so says nothing of what follows it.
    const failure = results.findIndex((result) => !result?.ok);
    const told = results.slice(0, failure < 0 ? undefined : failure + 1).flatMap((result) => result ?? []);
    if (failure < 0) await writeOutputs(command, phases, schedule, step, session.workDir);
    const kinds = (ran: boolean) => [
      ...new Set(phases.filter((_, index) => results[index]?.ran === ran).map(({ kind }) => kind)),
    ];
    return {
      ok: failure < 0,
      log: dryRun.warnings + told.map(({ log }) => log).join(''),
      read: told.some(({ headers }) => !headers)
        ? undefined
        : told.flatMap(({ headers }) => Object.keys(headers ?? {})),
      phases: { ran: kinds(true), reused: kinds(false) },
    };
  } finally {
    await Promise.all([...schedule.stores, runner.dispose()]);
  }
}

export const inPhases =
  (command: PhasedCommand): Shortcut =>
  (step, session) =>
    runPhases(command, step, session).catch((error: unknown) => {
      if (error instanceof NotUnderstood) return { declined: error.message };
      throw error;
    });
