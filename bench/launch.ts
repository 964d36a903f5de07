/**
 * From starting the process to a painted file that takes keys, and memory once idle, beside an empty window and a bare
 * Monaco page in the same Electron. Run "npm run build && npx tsx bench/launch.ts".
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from '../e2e/fixture';
import { repositoryRoot } from '../scripts/run-script';
import { median, printTable } from './measure';
import { measureInWindow, MONACO_BUILDS, monacoPage, usageOf, writeBareApp } from './window';

/** The first start stays long enough to store its compiled code. */
const WARM_UP_ROUNDS = 2;
const ROUNDS = 9;
const IDLE_MS = 5000;
const SOURCE = readFileSync(path.join(repositoryRoot, 'native-kernels/samples/julia/julia.cu'), 'utf8');
const EDITABLE = `document.activeElement.matches('.inputarea') && document.querySelector('.view-line span')`;
const WHOLE = `document.querySelector('.workbench[aria-busy=false]')`;

/** A debugger would change how scripts are compiled, so the app is started by a file that asks its page instead. */
function writeProbe(folder: string, main: string, condition: string, whole: string): void {
  const painted = (what: string) =>
    JSON.stringify(`new Promise((resolve) => {
    const look = () => ${what} ? setTimeout(resolve) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  })`);
  writeFileSync(path.join(folder, 'package.json'), '{"name": "probe", "version": "1.0.0", "main": "probe.cjs"}');
  writeFileSync(
    path.join(folder, 'probe.cjs'),
    `const { app } = require('electron');
     app.once('web-contents-created', (_, page) => page.once('dom-ready', () => {
       page.mainFrame.executeJavaScript(${painted(condition)}).then(() => console.log('painted'));
       page.mainFrame.executeJavaScript(${painted(whole)}).then(() => console.log('whole'));
     }));
     process.stdin.on('end', () => app.quit()).resume();
     require(${JSON.stringify(main)});`,
  );
}

async function start(sandbox: Sandbox, probe: string, file: string, idleMs: number) {
  const { executablePath, args, cwd, env } = sandbox.command([file]);
  const words = args.map((word) => (word === repositoryRoot ? probe : word));
  const startMs = performance.now();
  const child = spawn(executablePath, words, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = once(child, 'exit');
  const timesMs: Record<string, number> = {};
  for await (const line of createInterface(child.stdout)) {
    timesMs[line] = performance.now() - startMs;
    if (timesMs.painted && timesMs.whole) break;
  }
  const { processorMs } = await usageOf(child.pid ?? NaN);
  await delay(idleMs);
  const { memoryMiB } = await usageOf(child.pid ?? NaN);
  child.stdin.end();
  await closed;
  return { elapsedMs: timesMs.painted ?? NaN, wholeMs: Math.max(...Object.values(timesMs)), processorMs, memoryMiB };
}

async function launch(sandbox: Sandbox): Promise<void> {
  sandbox.write({ 'new/julia.cu': SOURCE, 'trusted/julia.cu': SOURCE });
  const app = await sandbox.launch([sandbox.path('trusted/julia.cu')]);
  await app.trust();
  await app.electron.close();

  const subject = async (name: string, script: string, condition: string, project?: string) => {
    const folder = path.join(sandbox.root, name);
    const bare = await writeBareApp(folder, script);
    writeProbe(
      folder,
      project ? path.join(repositoryRoot, 'dist/main.cjs') : bare,
      condition,
      project ? WHOLE : condition,
    );
    const file = sandbox.path(`${project}/julia.cu`);
    return { name, folder, file, runs: [] as Awaited<ReturnType<typeof start>>[] };
  };
  const subjects = [
    await subject('Empty window', '', 'true'),
    ...(await Promise.all(
      Object.entries(MONACO_BUILDS).map(([name, imports]) => subject(name, monacoPage(imports, SOURCE, 1), EDITABLE)),
    )),
    await subject('Warpbench', '', EDITABLE, 'new'),
    await subject('Warpbench, trusted folder', '', EDITABLE, 'trusted'),
  ];
  for (let round = 1 - WARM_UP_ROUNDS; round <= ROUNDS; round++) {
    for (const { folder, file, runs } of subjects) {
      const run = await start(sandbox, folder, file, round === ROUNDS || round === 1 - WARM_UP_ROUNDS ? IDLE_MS : 0);
      if (round > 0) runs.push(run);
    }
  }
  const figures = subjects.map(({ name, runs }) => ({
    name,
    elapsedMs: median(runs.map(({ elapsedMs }) => elapsedMs)),
    wholeMs: median(runs.map(({ wholeMs }) => wholeMs)),
    processorMs: median(runs.map(({ processorMs }) => processorMs)),
    memoryMiB: runs.at(-1)?.memoryMiB ?? NaN,
  }));
  printTable(
    figures.map(({ name, elapsedMs, wholeMs, processorMs, memoryMiB }) => ({
      Window: name,
      'Launch, ms': elapsedMs,
      'Times as long': elapsedMs / (figures[0]?.elapsedMs ?? NaN),
      'Whole window, ms': wholeMs,
      'Processor, ms': processorMs,
      'Idle, MiB': memoryMiB,
      'Times as much': memoryMiB / (figures[0]?.memoryMiB ?? NaN),
    })),
  );
}

await measureInWindow({ launch });
