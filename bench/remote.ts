/**
 * From an edit to the program's output on another machine: Warpbench against scp and ssh, which are given a shared
 * connection and only the edited file. `npx tsx bench/remote.ts [ROUNDS]`, after `testing/ssh-servers.sh`.
 */
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { installedPath } from '../core/paths';
import { FarMachine } from '../testing/ssh';
import { describeMachine, median } from './measure';

const ROUNDS = Number(process.argv[2] ?? 5);
const NVCC = 'nvcc -std=c++17 -lineinfo -Xcompiler=-O2,-g1 -arch=sm_90';

const part = (
  index: number,
  value: number,
) => `__global__ void scale${index}(float *data) { data[threadIdx.x] *= ${value}; }
int value${index}() { return ${value}; }\n`;
const main = (value: number) => `#include <stdio.h>\n${part(0, value)}int main() { printf("%d\\n", value0()); }\n`;

async function compare(files: number, roundTripMs: number): Promise<string> {
  const far = await new FarMachine().start();
  far.roundTripMs = roundTripMs;
  // A GPU that is only a name, so that both use nvcc. The program launches nothing.
  far.write({ 'bin/nvidia-smi': '#!/bin/sh\necho "0, GPU-0, 9.0, none"' });
  fs.chmodSync(far.path('bin/nvidia-smi'), 0o755);
  const folder = fs.mkdtempSync(`${far.root}-project-`);
  far.write({ 'home/.cshrc': 'setenv PATH /mnt/bin:$PATH\n' });
  const env = { ...process.env, WARPBENCH_CONFIG: far.config, WARPBENCH_CACHE: path.join(folder, '.cache') };
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { cwd: folder, env })).stdout;
  const parts = Array.from({ length: files - 1 }, (_, index) => `part${index + 1}.cu`);
  parts.forEach((name, index) => fs.writeFileSync(path.join(folder, name), part(index + 1, 2)));
  const shared = ['-F', far.sshConfig, '-oControlMaster=auto', '-oControlPersist=60', `-oControlPath=${folder}/.ssh`];
  const byHand = (command: string) => async () => {
    await run('scp', ...shared, '-O', 'main.cu', 'box:');
    return run('ssh', ...shared, 'box', `${command} && ./a.out`);
  };
  const contenders = [
    () => run(process.execPath, installedPath('dist', 'cli.cjs'), 'run', '.', '--device', 'box'),
    byHand(`${NVCC} *.cu`),
    // What make would run.
    byHand(`${NVCC} -c main.cu && ${NVCC} *.o`),
  ];
  try {
    if (parts.length > 0) await run('scp', ...shared, '-O', ...parts, 'box:');
    if (parts.length > 0) await run('ssh', ...shared, 'box', `${NVCC} -c *.cu`);
    const times = contenders.map((): number[] => []);
    for (let round = 0; round <= ROUNDS; round++) {
      fs.writeFileSync(path.join(folder, 'main.cu'), main(round + 2));
      for (const [index, contender] of contenders.entries()) {
        const startedMs = performance.now();
        if (Number(await contender()) !== round + 2) throw new Error('The output is not that of the edit.');
        if (round > 0) times[index]?.push(performance.now() - startedMs);
      }
    }
    const [own = 0, ...others] = times.map(median);
    return `| ${[files, roundTripMs, ...[own, ...others].map(Math.round), ...others.map((ms) => (ms / own).toFixed(2))].join(' | ')} |`;
  } finally {
    await far.stop();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

console.log(`${describeMachine()}, medians of ${ROUNDS} edits, in ms`);
console.log(
  '| Files | Round trip | Warpbench | nvcc *.cu | nvcc on the one file | Ratio to the first | To the second |',
);
for (const files of [1, 6]) for (const roundTripMs of [0, 30]) console.log(await compare(files, roundTripMs));
