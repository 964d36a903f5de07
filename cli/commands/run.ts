import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { explainLog } from '../../core/diagnostics/explain-log';
import { OutputWatcher } from '../../core/diagnostics/output-watcher';
import { serveFrames } from '../../core/frames/frame-server';
import { startTied } from '../../core/process/orphans';
import { signalDescendants } from '../../core/process/process-tree';
import { describeSignal, statusOfSignal, type Exit } from '../../core/run/exit';
import { openSite, type Inspector, type Runnable, type Site } from '../../core/run/site';
import { inheritedEnvironment } from '../../core/toolchain/environment';
import { UserError } from '../../core/user-error';
import { parseDeviceChoice, type BuildResult, type RunCommand } from '../../protocol/build';
import { isScriptFile } from '../../protocol/file-kinds';
import type { Frame } from '../../protocol/frame';
import { plural, t } from '../../protocol/i18n';
import { wholeNumber } from '../arguments';
import { standIn } from '../attach';
import { withBuildOptions, type BuildFlags } from '../build-options';
import { onStopSignal, STOP_SIGNALS } from '../cancellation';
import { relayOutput, type Destination } from '../output-relay';
import { formatAdvice, paint, printable, say } from '../terminal';
import { buildAndReport, printOutput } from './build';

export interface RunFlags extends BuildFlags {
  frames?: string;
  maxFrames?: number;
  /** Send what the program prints to stderr, leaving stdout for a result. */
  divertOutput?: boolean;
  /** Read what the program prints, and explain the failures in it. */
  explain?: boolean;
  onFrame?: (frame: Frame) => void;
}

const IDLE_AFTER_MS = 250;

/** Frames of an earlier run would pass for this one's. */
export async function clearFrames(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const earlier = (await readdir(folder)).filter((name) => /^frame-\d{5,}\.png$/.test(name));
  await Promise.all(earlier.map((name) => rm(path.join(folder, name))));
}

export async function saveFrame(folder: string, index: number, frame: Frame): Promise<string> {
  const { frameToPng } = await import('../../protocol/frame-png');
  const file = path.resolve(folder, `frame-${String(index).padStart(5, '0')}.png`);
  await writeFile(file, frameToPng(frame));
  return file;
}

async function runHere(command: RunCommand, output: Destination, onText?: (text: string) => void): Promise<Exit> {
  const env = { ...inheritedEnvironment(), ...command.environment };
  const relay = onText && (await relayOutput([output, process.stderr], onText));
  const stdio = [0, ...(relay?.descriptors ?? [output.fd, 2])];
  const child = startTied(() => spawn(command.program, command.args, { cwd: command.workingDirectory, env, stdio }));
  // A terminal sends Ctrl+C to the program itself.
  const stopListening = onStopSignal(
    (name) => (name === 'SIGINT' && process.stdin.isTTY) || !child.pid || void signalDescendants(child.pid, name),
  );
  const ended = once(child, 'exit').finally(() => relay?.finish());
  const [status, signal] = (await ended.finally(stopListening)) as [number, Exit['signal']];
  return { status, signal };
}

async function runProgram(run: RunCommand, site: Site, flags: RunFlags): Promise<number> {
  const { frames: folder, maxFrames = Infinity, divertOutput } = flags;
  if (folder) await clearFrames(folder);
  let shown = 0;
  let failure: unknown;
  const onFrame = async (frame: Frame) => {
    const index = shown++;
    if (index < maxFrames) flags.onFrame?.(frame);
    if (folder && index < maxFrames) await saveFrame(folder, index, frame);
    return { hasWindow: false, stop: shown >= maxFrames };
  };
  const server = await serveFrames(onFrame, (error) => (failure ??= error));
  const command = await site.launch(run, server.address);
  const watcher = new OutputWatcher();
  const output = divertOutput ? process.stderr : process.stdout;
  const onText = flags.explain ? (text: string) => watcher.add(text) : undefined;
  const running = command.standIn ? standIn(command.standIn, output, onText) : runHere(command, output, onText);
  const { status, signal } = await running.finally(() => server.close());

  const isInterrupted = STOP_SIGNALS.some((name) => name === signal);
  if (failure && !isInterrupted) throw failure;
  if (signal && !isInterrupted) say(paint('red', describeSignal(signal)));
  for (const { evidence, message, fix } of watcher.findings())
    say(`\n${paint('yellow', t`About "${printable(evidence)}":`)}${formatAdvice({ cause: message, fix })}`);
  if (shown > 0 && folder)
    say(t`Saved ${plural(Math.min(shown, maxFrames), '# frame', '# frames')} in ${printable(path.resolve(folder))}`);
  else if (shown > 0 && !flags.onFrame)
    say(t`The program showed ${plural(shown, '# frame', '# frames')}. Add --frames DIR to save what it shows.`);
  return signal ? statusOfSignal(signal) : status;
}

/** Undefined after a failed build, which is reported and sets this process's exit status. */
async function buildToRun(
  target: string,
  args: string[],
  flags: RunFlags,
): Promise<(Runnable & { built: BuildResult }) | undefined> {
  if (parseDeviceChoice(flags.device).host) (await import('../../core/devices/remote/connection')).expectProgram();
  // The catalogue's patterns take 15 ms to compile, and a build that lasts leaves this process idle.
  if (flags.explain) setTimeout(() => explainLog('\n', 'program'), IDLE_AFTER_MS).unref();
  const result = await buildAndReport(target, { ...flags, toRun: true });
  const { run, device } = result;
  if (!result.ok) {
    printOutput(result, flags);
    return undefined;
  }
  if (!run || !device) {
    throw new UserError('usage', t`This project is not a program, so there is nothing to run.`, {
      fix: t`Run a .py or .m file in its folder, or a program that lists it under "references".`,
    });
  }
  say(paint('bold', t`Running on ${device.name}`));
  // An interpreter's first argument is the script.
  const kept = run.args.slice(0, /\.py$/i.test(target) ? 1 : isScriptFile(target) ? undefined : 0);
  return { run: args.length > 0 ? { ...run, args: [...kept, ...args] } : run, device, built: result };
}

async function atSite<Result>(runnable: Runnable, work: (site: Site) => Promise<Result>): Promise<Result> {
  const site = await openSite(runnable);
  return work(site).finally(() => site.close());
}

/** The program's exit status. Undefined after a failed build. */
export async function buildAndRun(target: string, args: string[], flags: RunFlags): Promise<number | undefined> {
  const runnable = await buildToRun(target, args, flags);
  return runnable && atSite(runnable, (site) => runProgram(runnable.run, site, flags));
}

/** Undefined after a failed build. With `--json`, what the program prints goes to stderr. */
export async function buildAndInspect<Report>(
  target: string,
  args: string[],
  flags: RunFlags,
  inspector: Inspector<Report>,
): Promise<{ built: BuildResult; status: number; report: Report } | undefined> {
  const runnable = await buildToRun(target, args, { ...flags, ...inspector.build });
  return (
    runnable &&
    atSite(runnable, async (site) => {
      const command = await inspector.command(runnable.run, site);
      const status = await runProgram(command, site, { ...flags, divertOutput: flags.json });
      return { built: runnable.built, status, report: await inspector.read(site, status) };
    })
  );
}

export function addRunCommand(program: Command): void {
  withBuildOptions(program.command('run'))
    .description(t`build a program and run it, or run a .py or .m file with what its project builds`)
    .argument('[args...]', t`after --, in place of the project's arguments`)
    .option('--frames <dir>', t`save what the program shows, as frame-00000.png onwards, in place of earlier frames`)
    .option('--max-frames <count>', t`end the program after this many frames`, wholeNumber(1))
    .option('--no-explain', t`do not read the program's output to explain the CUDA errors in it`)
    .action(async (target: string, args: string[], flags: RunFlags) => {
      process.exitCode = (await buildAndRun(target, args, flags)) ?? process.exitCode;
    });
}
