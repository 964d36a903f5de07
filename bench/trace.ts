/**
 * What tracing costs a program, and how long a million events take to read. `npx tsx bench/trace.ts [gpu|cpu]`.
 * Nsight Systems is measured too if `NSYS` names it or it is on the path.
 */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { build } from '../core/build/build';
import { installedPath } from '../core/paths';
import { openSite } from '../core/run/site';
import { findProgram, searchPath } from '../core/toolchain/environment';
import { saveChromeTrace } from '../core/trace/chrome-trace';
import { tracer } from '../core/trace/tracer';
import type { Command, RunCommand } from '../protocol/build';
import { countEvents } from '../protocol/trace-model';
import { describeMachine, median } from './measure';

const RUNS = 3;

const target = installedPath('bench', 'trace');
const nsys = process.env.NSYS ?? findProgram(['nsys'], searchPath(process.env));
const { run, device } = await build({ target, device: process.argv[2] === 'cpu' ? 'cpu' : 'gpu', watcher: 'trace' });
if (!run || !device) throw new Error('The program did not build.');
const runnable = { run, device };

/** The program's own figure for its launches, and the whole command's time. */
function execute({ program, args }: Command, environment: RunCommand['environment'] = {}) {
  const startedMs = performance.now();
  const { stdout } = spawnSync(program, args, { env: { ...process.env, ...environment }, encoding: 'utf8' });
  return { launchesMs: Number(/elapsed (\S+)/.exec(stdout)?.[1]), wholeMs: performance.now() - startedMs };
}

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const startedMs = performance.now();
  return [await work(), performance.now() - startedMs];
}

async function measureOnce(command: RunCommand, launches: number): Promise<Record<string, number>> {
  const [site, inspector] = [await openSite(runnable), tracer({ target })];
  const plain = execute(command);
  const watched = await inspector.command(command, site);
  const traced = execute(watched, watched.environment);
  const [trace, readMs] = await timed(() => inspector.read(site, 0));
  if (trace.launches.count !== launches + 1 || trace.diagnostics.length > 0) throw new Error('The trace is not whole.');
  const [, exportMs] = await timed(() => saveChromeTrace(trace, path.join(site.folder, 'trace.json')));
  await site.close();
  return {
    events: countEvents(trace),
    'launches, plain (ms)': plain.launchesMs,
    'launches, traced (ms)': traced.launchesMs,
    'overhead (%)': 100 * (traced.launchesMs / plain.launchesMs - 1),
    'reading (ms)': readMs,
    'start to trace (ms)': traced.wholeMs + readMs,
    'export (ms)': exportMs,
  };
}

async function measureNsys(program: string, command: Command): Promise<void> {
  const site = await openSite(runnable);
  const report = path.join(site.folder, 'report');
  const options = ['profile', '--trace=cuda', '--sample=none', '--cpuctxsw=none', `--output=${report}`];
  const { launchesMs, wholeMs } = execute({ program, args: [...options, command.program, ...command.args] });
  const ending = existsSync(`${report}.nsys-rep`) ? 'report' : 'exit without a report';
  console.log(`  nsys, one run: launches ${launchesMs.toFixed(1)} ms, start to ${ending} ${wholeMs.toFixed(0)} ms`);
  await site.close();
}

async function measure(title: string, launches: number, steps: number, waits: boolean): Promise<void> {
  const command = { ...runnable.run, args: [launches, steps, Number(waits)].map(String) };
  const runs: Record<string, number>[] = [];
  for (let index = 0; index < RUNS; index++) runs.push(await measureOnce(command, launches));
  console.log(`\n${title}`);
  for (const name of Object.keys(runs[0] ?? {}))
    console.log(`  ${name}: ${Number(median(runs.map((one) => one[name] ?? NaN)).toFixed(1))}`);
  if (nsys && runnable.device.kind === 'gpu') await measureNsys(nsys, command);
}

console.log(`${describeMachine()}, ${device.name}. Medians of ${RUNS} runs.`);
const TRIAL_STEPS = 100_000;
const stepMs = execute({ program: run.program, args: ['100', `${TRIAL_STEPS}`, '0'] }).launchesMs / 100 / TRIAL_STEPS;
await measure('500 kernels of a millisecond, waiting for each', 500, Math.round(1 / stepMs), true);
await measure('500,000 empty kernels', 500_000, 0, false);
