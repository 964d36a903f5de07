/** How long the CPU device takes to stop in the middle thread of a 1000 x 1000 launch, here and in plain gdb. */
import { execFileSync } from 'node:child_process';
import { build } from '../core/build/build';
import { installedPath } from '../core/paths';
import { Debugged, type BreakpointAt } from '../testing/debugged';
import { describeMachine, median } from './measure';

const PLACE = { file: installedPath('bench', 'debug', 'pixels.cu'), line: 4 };
const CONDITION = 'x == 500 && y == 500';
const RUNS = 5;

async function timeOurs(limit: Partial<BreakpointAt>): Promise<number> {
  const program = await Debugged.open(PLACE.file, 'cpu');
  const startMs = performance.now();
  await program.start({ ...PLACE, ...limit });
  const elapsedMs = performance.now() - startMs;
  if ((await program.valueOf(CONDITION)) !== 'true') throw new Error('It stopped in another thread.');
  await program.close();
  return elapsedMs;
}

/** The ordinary Debug build, as somebody with only gdb would use it. */
async function timePlainGdb(): Promise<number> {
  const { output } = await build({ target: PLACE.file, device: 'cpu', configuration: 'Debug' });
  const commands = [`break pixels.cu:${PLACE.line} if ${CONDITION}`, 'run', 'print x + y'];
  const args = ['-nx', '-batch', ...commands.flatMap((command) => ['-ex', command]), output ?? ''];
  const startMs = performance.now();
  const printed = execFileSync('gdb', args, { encoding: 'utf8', env: { ...process.env, WARPBENCH_CPU_THREADS: '1' } });
  if (!printed.includes('= 1000')) throw new Error(printed);
  return performance.now() - startMs;
}

async function report(label: string, runs: number, time: () => Promise<number>): Promise<void> {
  const times: number[] = [];
  while (times.length < runs) times.push(await time());
  console.log(`${label}: ${(median(times) / 1000).toFixed(2)} s`);
}

console.log(describeMachine());
await report('Stop in Block and Thread', RUNS, () => timeOurs({ only: { block: [31, 31, 0], thread: [4, 4, 0] } }));
await report(`The condition ${CONDITION}`, RUNS, () => timeOurs({ condition: CONDITION }));
await report('The same condition in plain gdb', 1, timePlainGdb);
