import path from 'node:path';
import type { Command } from 'commander';
import { diagnosticsOf } from '../../core/lab/failure';
import { plural, sentences, t } from '../../protocol/i18n';
import { describeTiming, FIRST_INPUTS, FRAMES_PER_SECOND, timingSource, type LabResult } from '../../protocol/lab';
import { narrateQueue } from '../../protocol/remote';
import { wholeNumber } from '../arguments';
import { buildRequest, withBuildOptions, type BuildFlags } from '../build-options';
import { cancellable } from '../cancellation';
import { formatDiagnostic, paint, printable, printJson, say } from '../terminal';
import { exitStatus } from './build';
import { clearFrames, saveFrame } from './run';

export interface LaunchFlags extends BuildFlags {
  launch?: string;
}

interface LabFlags extends LaunchFlags {
  frames?: string;
  maxFrames?: number;
}

export const withLaunchOptions = (command: Command): Command =>
  withBuildOptions(command).option('--launch <name>', t`the named launch (default: the only one)`);

export const queuePrinter = () => narrateQueue((text) => say(paint('cyan', printable(text))));

/** Time is counted in frames, so that every run gives the same pictures. */
async function runLab(target: string, flags: LabFlags, signal: AbortSignal) {
  const { Lab } = await import('../../core/lab/lab');
  const { frames: folder, maxFrames = 1 } = flags;
  const lab = new Lab(queuePrinter());
  signal.addEventListener('abort', () => void lab.close());
  const saved: string[] = [];
  let result: LabResult | null = null;
  try {
    if (folder) await clearFrames(folder);
    for (let frame = 0; frame < maxFrames && (frame === 0 || result?.ok); frame++) {
      const request = frame === 0 ? { ...buildRequest(target, flags), toRun: true, launch: flags.launch } : undefined;
      result = await lab.frame({ ...FIRST_INPUTS, frame, timeSeconds: frame / FRAMES_PER_SECOND }, request);
      const { name, reason } = result?.setup?.device ?? {};
      if (name && frame === 0)
        say(paint('bold', reason ? t`Running on ${name}, because ${reason}` : t`Running on ${name}`));
      (flags.json ? process.stderr : process.stdout).write(result?.output ?? '');
      for (const shown of result?.frames ?? []) if (folder) saved.push(await saveFrame(folder, saved.length, shown));
    }
    const { setup, diagnostics = [] } = result ?? {};
    const note = (error: unknown) => void diagnostics.push(...diagnosticsOf(error, target));
    const timing = (result?.ok && (await lab.measure().catch(note))) || null;
    const ok = timing !== null;
    return { ok, device: setup?.device ?? null, compiler: setup?.compiler ?? null, timing, frames: saved, diagnostics };
  } finally {
    await lab.close();
  }
}

export function addLabCommand(program: Command): void {
  program
    .command('serve-lab', { hidden: true })
    .description(t`run the app's Lab and tuner`)
    .action(async () => cancellable((await import('../../core/lab/service')).serveLab));
  withLaunchOptions(program.command('lab'))
    .description(t`run one kernel with a named launch's arguments and no main(), and time it`)
    .option('--frames <dir>', t`save the buffers that it shows, as frame-00000.png onwards, in place of earlier frames`)
    .option('--max-frames <count>', t`how many frames to run (default: 1)`, wholeNumber(1))
    .action(async (target: string, flags: LabFlags) => {
      const result = await cancellable((signal) => runLab(target, flags, signal));
      const { diagnostics, timing, frames } = result;
      process.exitCode = exitStatus(diagnostics);
      diagnostics.map(formatDiagnostic).forEach(say);
      if (flags.frames && frames.length > 0)
        say(t`Saved ${plural(frames.length, '# frame', '# frames')} in ${printable(path.resolve(flags.frames))}`);
      if (flags.json) printJson(result);
      else if (timing) console.log(sentences(t`${describeTiming(timing)}.`, t`${timingSource(timing.device)}.`));
    });
}
