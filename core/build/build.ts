import { createReadStream, existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { BuildEvent, BuildResult } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { failsBuild } from '../fixes/advise';
import { withoutResourceReport } from '../kernels/resource-report';
import { buildWithReferences } from '../libraries/around-build';
import { cachePath, isInside } from '../paths';
import { asUserError, UserError } from '../user-error';
import { limitCache } from './cache-limit';
import { execute, type ExecuteOptions, type Outcome } from './execute';
import { FileStamps } from './file-stamps';
import { collectFindings } from './findings';
import { whileLocked } from './folder-lock';
import { rememberBuild, type Report } from './last-build';
import { commandLines } from './command-lines';
import type { BuildRequest, PreparedBuild } from './prepare';
import { remoteBuilderFor } from './remote-builder';
import type { Step } from './step';
import { stepTitle } from './step-title';
import { workFolderLock, writeWorkFiles } from './work-folder';

/** ELF, Windows, Mach-O, an archive, or what a linker that was killed leaves. */
const PROGRAM_SIGNATURE = /^(7f454c46|4d5a|cffaedfe|213c6172|00000000)/;

export interface BuildOptions {
  signal?: AbortSignal;
  onEvent?: (event: BuildEvent) => void;
  /** For each referenced project, and last for the one that was asked for. */
  onPrepared?: (prepared: PreparedBuild) => void;
}

export const NOTHING_BUILT: Report['result'] = {
  ok: true,
  output: null,
  diagnostics: [],
  kernels: [],
  device: null,
  run: null,
  rebuilt: [],
  why: {},
};

export function diagnosticOf({ code, message, details }: UserError, fallbackFile: string): Diagnostic {
  const { file = fallbackFile, line = null, fix } = details;
  return { file: path.resolve(file), line, severity: 'error', code, message, ...(fix && { fix }) };
}

function withAdviceOnCache(error: unknown): unknown {
  const known = asUserError(error);
  const { file, fix } = known?.details ?? {};
  if (!known || fix || !file || !isInside(cachePath(), file)) return error;
  return new UserError(known.code, t`The cache, ${cachePath()}, cannot be written. ${known.message}`, {
    file,
    fix: t`Set WARPBENCH_CACHE to a folder that you can write to and that has room.`,
  });
}

/** Runs steps in the build's work folder, once no other process is using it. */
export async function runSteps(
  prepared: PreparedBuild,
  steps: Step[],
  { startedMs, ...options }: Pick<ExecuteOptions, 'signal' | 'stamps' | 'onStart' | 'onEnd'> & { startedMs?: number },
): Promise<Outcome[]> {
  const {
    workDir,
    workFiles,
    context: { toolchain },
    request: { rebuild },
  } = prepared;
  const remote = await remoteBuilderFor(prepared, options.signal);
  const outcomes = await whileLocked(workFolderLock(workDir), options.signal, () => {
    writeWorkFiles(workDir, workFiles);
    return execute(steps, { workDir, toolchain, rebuild, remote, ...options });
  }).catch((error: unknown) => {
    throw withAdviceOnCache(error);
  });
  const made = outcomes.filter(({ ran }) => ran).map(({ step }) => path.resolve(workDir, step.output));
  if (made.length > 0) await limitCache(made, startedMs);
  return outcomes;
}

function runAndReport(
  prepared: PreparedBuild,
  stamps: FileStamps,
  { signal, onEvent }: BuildOptions,
  startedMs: number,
): Promise<Outcome[]> {
  const { name, configured, device, steps, notes, context, staging } = prepared;
  const { platform } = context.toolchain;
  onEvent?.({ type: 'start', name, configuration: configured.configuration, device, steps: steps.length, notes });
  let finished = 0;
  return runSteps(prepared, steps, {
    signal,
    stamps,
    startedMs,
    onStart: (step) =>
      onEvent?.({ type: 'step-start', label: stepTitle(step.label), commandLines: commandLines(step, platform) }),
    onEnd({ step, log, ran, why }) {
      const shown = (step.unit ?? context).settings['cuda.verbose'] ? log : withoutResourceReport(log);
      onEvent?.({
        type: 'step-end',
        label: stepTitle(step.label),
        log: staging.restorePaths(shown),
        ran,
        why,
        finished: ++finished,
      });
    },
  });
}

/** Only an earlier program may be replaced, or removed after a failure. */
export async function refuseToReplace(output: string): Promise<void> {
  if (!existsSync(output)) return;
  const [start] = (await createReadStream(output, { end: 3, encoding: 'hex' })
    .toArray()
    .catch(() => ['folder'])) as string[];
  if (start === undefined || PROGRAM_SIGNATURE.test(start)) return;
  throw new UserError('output-exists', t`The program would replace this, which is not a program.`, {
    file: output,
    fix: t`Choose another build folder, or another "name".`,
  });
}

/** Whether files alone decide the result, so that the next build can be answered from their stamps. */
function isRepeatable({ context: { settings } }: PreparedBuild): boolean {
  const outside = [settings.references, settings.packages, settings['build.before'], settings['build.after']];
  return settings.kind === 'executable' && outside.flat().length === 0;
}

async function buildPrepared(
  prepared: PreparedBuild,
  options: BuildOptions,
  startedMs: number,
): Promise<Report['result']> {
  const { steps, context, device, workDir } = prepared;
  const run = context.settings.kind === 'executable' ? prepared.run : null;
  if (!isInside(workDir, context.output)) await refuseToReplace(context.output);
  const [stamps, events]: [FileStamps, BuildEvent[]] = [new FileStamps(workDir), []];
  const onEvent = (event: BuildEvent) => {
    events.push(event);
    options.onEvent?.(event);
  };
  const outcomes = await runAndReport(prepared, stamps, { ...options, onEvent }, startedMs);
  const findings = await collectFindings(prepared, outcomes);
  const ok =
    outcomes.length === steps.length &&
    outcomes.every((outcome) => outcome.ok) &&
    !findings.diagnostics.some(failsBuild);
  if (!ok) await rm(context.output, { force: true });
  const reasons = outcomes.flatMap(({ step, why }) => (why ? [[step.label, why] as const] : []));
  const rebuilds = { rebuilt: reasons.map(([label]) => label), why: Object.fromEntries(reasons) };
  const result = { ok, output: ok ? context.output : null, ...findings, device, run: ok ? run : null, ...rebuilds };
  if (ok && isRepeatable(prepared) && outcomes.every(({ isRecorded }) => isRecorded))
    rememberBuild(prepared, stamps, { events, result }, startedMs);
  return result;
}

export function attemptBuild(request: BuildRequest, options: BuildOptions): Promise<Report['result']> {
  const startedMs = Date.now();
  return buildWithReferences(request, options, (prepared) => buildPrepared(prepared, options, startedMs));
}

/** Every failure that is the user's to fix becomes a diagnostic. Rejects only when cancelled. */
export async function build(
  request: BuildRequest,
  options: BuildOptions = {},
  attempt = attemptBuild,
): Promise<BuildResult> {
  const startedMs = performance.now();
  const outcome = await attempt(request, options).catch((error: unknown) => {
    const known = asUserError(error);
    if (!known) throw error;
    const diagnostics = [diagnosticOf(known, request.target)];
    return { ...NOTHING_BUILT, ok: false, diagnostics };
  });
  const result = { ...outcome, elapsedMs: Math.round(performance.now() - startedMs) };
  options.onEvent?.({ type: 'result', result });
  return result;
}
