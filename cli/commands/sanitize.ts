import type { Command } from 'commander';
import { cpuFindings } from '../../core/devices/cpu/findings';
import { UserError } from '../../core/user-error';
import { count } from '../../protocol/words';
import { wholeNumber } from '../arguments';
import { withBuildOptions } from '../build-options';
import { paint, printJson, say } from '../terminal';
import { exitStatus } from './build';
import { buildAndInspect, type RunFlags } from './run';

async function sanitize(target: string, args: string[], flags: RunFlags): Promise<void> {
  if (flags.device !== 'auto' && flags.device !== 'cpu') {
    throw new UserError('usage', 'The checks run on the CPU device only.', {
      fix: "Leave out --device. On a GPU, use NVIDIA's compute-sanitizer.",
    });
  }
  const inspected = await buildAndInspect(target, args, { ...flags, device: 'cpu' }, cpuFindings(target));
  if (!inspected) return;
  const { built, report: found } = inspected;
  // The runtime has printed its own findings as it made them.
  for (const { code, message } of found) if (code === 'program-failed') say(paint('red', message));
  say(paint('bold', found.length > 0 ? `Found ${count(found.length, 'problem')}.` : 'Found no problems.'));
  const diagnostics = [...built.diagnostics, ...found];
  process.exitCode = exitStatus(diagnostics);
  if (flags.json) printJson({ ok: process.exitCode === 0, diagnostics });
}

export function addSanitizeCommand(program: Command): void {
  withBuildOptions(program.command('sanitize'))
    .description('run a program on the CPU device, checking its memory accesses and barriers')
    .argument('[args...]', "after --, in place of the project's arguments")
    .option('--max-frames <count>', 'end a program that shows pictures after this many', wholeNumber(1), 2)
    .action(sanitize);
}
