import { Option, type Command } from 'commander';
import { sanitizer } from '../../core/sanitize/sanitizer';
import { t } from '../../protocol/i18n';
import { summarizeFindings, TOOL_CHOICES, type ToolChoice } from '../../protocol/sanitize';
import { wholeNumber } from '../arguments';
import { withBuildOptions } from '../build-options';
import { inspectInStages } from '../stages';
import { formatDiagnostic, paint, printJson, say } from '../terminal';
import { exitStatus } from './build';
import type { RunFlags } from './run';

async function sanitize(target: string, args: string[], flags: RunFlags & { tool: ToolChoice }): Promise<void> {
  const inspected = await inspectInStages(target, args, flags, sanitizer(target, flags.tool), ({ checked }) =>
    say(t`${checked.at(-1)} has finished. The program runs again for the next check.`),
  );
  if (!inspected) return;
  const { built, report } = inspected;
  const isOnGpu = built.device?.kind === 'gpu';
  // The CPU runtime has printed its own findings as it made them, though only in English.
  for (const found of report.diagnostics)
    if (isOnGpu || found.cause || ['program-failed', 'failed-call'].includes(found.code))
      say(formatDiagnostic({ ...found, message: `${found.message} [${found.code}]` }));
  say(paint('bold', summarizeFindings(report)));
  if (isOnGpu && flags.tool !== 'all' && report.diagnostics.length === 0 && !report.stopped)
    say(t`Add --tool all to run every check.`);
  const diagnostics = [...built.diagnostics, ...report.diagnostics];
  process.exitCode = exitStatus(diagnostics) || Number(report.stopped);
  if (flags.json) printJson({ ok: process.exitCode === 0, diagnostics, checked: report.checked });
}

export function addSanitizeCommand(program: Command): void {
  withBuildOptions(program.command('sanitize'))
    .description(t`run a program, checking its memory accesses, races and barriers`)
    .argument('[args...]', t`after --, in place of the project's arguments`)
    .addOption(
      new Option('--tool <tool>', t`what to check on a GPU, where each check is a run of the program`)
        .choices(TOOL_CHOICES)
        .default('memcheck'),
    )
    .option('--max-frames <count>', t`end a program that shows pictures after this many`, wholeNumber(1), 2)
    .action(sanitize);
}
