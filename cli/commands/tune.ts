import { InvalidArgumentError, type Command } from 'commander';
import { diagnosticsOf } from '../../core/lab/failure';
import { listed, plural, sentences, t } from '../../protocol/i18n';
import {
  describeTiming,
  describeVariant,
  STATUS_WORDS,
  timingSource,
  type Trial,
  type TuneResult,
} from '../../protocol/lab';
import { parseBlocks, parseDefines, parseLimits } from '../../protocol/sweep-text';
import { padded } from '../../protocol/words';
import { wholeNumber } from '../arguments';
import { buildRequest } from '../build-options';
import { cancellable } from '../cancellation';
import { formatDiagnostic, printable, printJson, say, showStatus } from '../terminal';
import { exitStatus } from './build';
import { queuePrinter, withLaunchOptions, type LaunchFlags } from './lab';

interface TuneFlags extends LaunchFlags {
  blocks?: ReturnType<typeof parseBlocks>;
  maxRegisters?: ReturnType<typeof parseLimits>;
  defines?: ReturnType<typeof parseDefines>;
  repeats?: number;
  write?: boolean;
}

const asOption =
  <Value>(parse: (text: string) => Value) =>
  (text: string): Value => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };

function describeTrial(trial: Trial): string {
  const { timing, status, reason } = trial;
  // The reason for a skip begins by saying that the kernel cannot launch.
  const outcome = timing
    ? describeTiming(timing)
    : sentences(status !== 'skipped' && t`${STATUS_WORDS[status]}.`, reason);
  return `${padded(describeVariant(trial), 32)} ${outcome}`;
}

function report({ device, baseline, trials, winner, compiles }: TuneResult): string {
  const speedup = (baseline.timing?.medianMs ?? 0) / (winner?.timing?.medianMs ?? 1);
  const jobs = [...new Set(trials.flatMap(({ job }) => job ?? []))];
  return [
    t`${device.name}. ${timingSource(device.kind)}. ${plural(trials.length, '# variant', '# variants')}, ${plural(compiles, '# compile', '# compiles')}.`,
    ...(jobs.length > 0
      ? [t`They ran in ${plural(jobs.length, '# Slurm job', '# Slurm jobs')}: ${listed(jobs)}.`]
      : []),
    ...trials.map(describeTrial),
    t`Baseline: ${describeTrial(baseline).replace(/ +/g, ' ')}`,
    winner
      ? t`Winner: ${describeVariant(winner)}, ${speedup.toFixed(2)} times as fast`
      : t`No variant is clearly faster.`,
  ].join('\n');
}

async function runTuner(target: string, flags: TuneFlags, signal: AbortSignal): Promise<TuneResult> {
  const [{ tune }, { editProperty }] = await Promise.all([
    import('../../core/lab/tune'),
    import('../../core/project/property-page'),
  ]);
  const { blocks, maxRegisters, defines, repeats, launch } = flags;
  const sweep = Object.fromEntries(
    Object.entries({ blocks, maxRegisters, defines, repeats }).filter(([, value]) => value),
  );
  let done = 0;
  const onTrial = (trial: Trial, total: number) => showStatus(`[${++done}/${total}] ${describeVariant(trial)}`);
  const result = await tune(
    { ...buildRequest(target, flags), toRun: true, launch },
    { signal, sweep, onTrial, onQueue: queuePrinter() },
  );
  for (const { address, edit } of flags.write ? result.changes : []) await editProperty(address, edit);
  say(flags.write && result.winner ? t`Saved the winner in the project's properties.` : t`Nothing was written.`);
  return result;
}

export function addTuneCommand(program: Command): void {
  withLaunchOptions(program.command('tune'))
    .description(t`find a named launch's fastest block, register limit and defines`)
    .option('--blocks <shapes>', t`such as 16x16,32x8,TILExTILE`, asOption(parseBlocks))
    .option('--max-registers <limits>', t`such as 0,32,64, where 0 is none`, asOption(parseLimits))
    .option('--defines <values>', t`such as "TILE=8,16 UNROLL=1,4"`, asOption(parseDefines))
    .option('--repeats <count>', t`timed launches of each variant`, wholeNumber(1, 1000))
    .option('--write', t`save the winner in the project's properties`)
    .action(async (target: string, flags: TuneFlags) => {
      try {
        const result = await cancellable((signal) => runTuner(target, flags, signal));
        if (flags.json) printJson({ ok: true, ...result, diagnostics: [] });
        else console.log(printable(report(result)));
      } catch (error) {
        const diagnostics = diagnosticsOf(error, target);
        diagnostics.map(formatDiagnostic).forEach(say);
        if (flags.json) printJson({ ok: false, diagnostics });
        process.exitCode = exitStatus(diagnostics);
      }
    });
}
