import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { asUserError, UserError } from '../../core/user-error';
import type { Diagnostic } from '../../protocol/diagnostic';
import { plural, t } from '../../protocol/i18n';
import type { SnapshotRequest, Trace } from '../../protocol/trace-model';
import { wholeNumber } from '../arguments';
import { withBuildOptions } from '../build-options';
import { checkOutputFile } from '../output-file';
import { formatDiagnostic, printable, printJson, say } from '../terminal';
import { exitStatus } from './build';
import { buildAndInspect, type RunFlags } from './run';

interface TraceFlags extends RunFlags {
  output?: string;
  snapshot?: string;
  allocation?: number;
  launch?: number;
}

function snapshotRequest({ snapshot, allocation, launch }: TraceFlags): SnapshotRequest | undefined {
  if (snapshot && allocation && launch) return { allocation, launch };
  if (!snapshot && !allocation && !launch) return undefined;
  throw new UserError('usage', t`--snapshot, --allocation and --launch go together.`, {
    fix: t`Trace once without them to see how allocations and launches are numbered.`,
  });
}

/** A failure is a diagnostic, so that the rest of the report is still given. */
async function save(name: string, savedMessage: string, write: () => Promise<void>): Promise<Diagnostic[]> {
  const file = path.resolve(name);
  try {
    await write();
  } catch (error) {
    const known = asUserError(error);
    if (!known) throw error;
    return [{ file, line: null, severity: 'error', code: known.code, message: t`It was not saved. ${known.message}` }];
  }
  say(savedMessage);
  return [];
}

async function saveSnapshot({ snapshot }: Trace, target: string, file?: string): Promise<Diagnostic[]> {
  if (!snapshot || !file) return [];
  const place = { file: path.resolve(target), line: null, code: 'snapshot' };
  if ('problem' in snapshot) return [{ ...place, severity: 'error', message: snapshot.problem }];
  const failures = await save(
    file,
    t`Saved ${plural(snapshot.data.length, '# byte', '# bytes')} in ${printable(file)}`,
    () => writeFile(file, snapshot.data),
  );
  if (failures.length > 0) return failures;
  const message = t`The snapshot is only the start of the allocation's ${plural(snapshot.totalBytes, '# byte', '# bytes')}.`;
  return snapshot.data.length < snapshot.totalBytes ? [{ ...place, severity: 'warning', message }] : [];
}

async function traceProgram(target: string, args: string[], flags: TraceFlags): Promise<void> {
  const snapshot = snapshotRequest(flags);
  for (const file of [flags.output, flags.snapshot]) if (file) await checkOutputFile(file);
  const [{ tracer }, { saveChromeTrace }, { describeSummary, summarize }] = await Promise.all([
    import('../../core/trace/tracer'),
    import('../../core/trace/chrome-trace'),
    import('../../core/trace/summary'),
  ]);
  const inspected = await buildAndInspect(target, args, flags, tracer({ target, snapshot }));
  if (!inspected) return;
  const { built, status, report: trace } = inspected;
  const { output } = flags;
  const found = [
    ...trace.diagnostics,
    ...(output
      ? await save(output, t`Saved the trace in ${printable(output)}`, () => saveChromeTrace(trace, output))
      : []),
    ...(await saveSnapshot(trace, target, flags.snapshot)),
  ];
  const [summary, diagnostics] = [summarize(trace), [...built.diagnostics, ...found]];
  process.exitCode = exitStatus(diagnostics) || (status === 0 ? 0 : 1);
  if (flags.json) printJson({ ok: process.exitCode === 0, status, device: built.device, ...summary, diagnostics });
  else console.log(`\n${printable(describeSummary(summary))}\n`);
  found.map(formatDiagnostic).forEach(say);
  if (status !== 0) say(t`The program ended with status ${status}.`);
}

export function addTraceCommand(program: Command): void {
  withBuildOptions(program.command('trace'))
    .description(t`run a program, and report its kernels, copies, allocations and failed CUDA calls`)
    .argument('[args...]', t`after --, in place of the project's arguments`)
    .option('--output <file>', t`save every event as Chrome trace JSON, which Perfetto opens`)
    .option('--snapshot <file>', t`save an allocation's bytes as they are after a launch`)
    .addOption(new Option('--allocation <number>', t`which allocation, from 1`).argParser(wholeNumber(1, 2 ** 32 - 1)))
    .addOption(new Option('--launch <number>', t`after which launch, from 1`).argParser(wholeNumber(1, 2 ** 32 - 1)))
    .option('--max-frames <count>', t`end a program that shows pictures after this many`, wholeNumber(1), 10)
    .action(traceProgram);
}
