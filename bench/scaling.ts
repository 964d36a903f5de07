/**
 * The cost of an input of a usual size beside one ten times as large, in processor time of every process involved.
 * Run "npm run build && npx tsx bench/scaling.ts [commands|window]...". It needs nvcc.
 */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { App, Sandbox } from '../e2e/fixture';
import { repositoryRoot } from '../scripts/run-script';
import { printTable, type Row } from './measure';
import { inputs, type Files } from './scaling-inputs';
import { measureInWindow, PATIENCE, usageOf, usageOfApp } from './window';

type Case<Work> = [title: string, input: (count: number) => Files, usual: number, work: Work];

/** `costOf` is given a new folder that holds the input. */
async function compare<Work>(
  sandbox: Sandbox,
  cases: Case<Work>[],
  costOf: (folder: string, work: Work, count: number) => Promise<number>,
): Promise<void> {
  const rows: Row[] = [];
  for (const [at, [title, input, usual, work]] of cases.entries()) {
    const costAt = (count: number) => {
      const folder = sandbox.path(`case-${at}-${count}`);
      for (const [name, content] of Object.entries(input(count))) sandbox.write({ [path.join(folder, name)]: content });
      return costOf(folder, work, count);
    };
    const [smallMs, largeMs] = [await costAt(usual), await costAt(10 * usual)];
    rows.push({ Work: title, Usual: usual, 'Usual, ms': smallMs, 'Ten times, ms': largeMs, Ratio: largeMs / smallMs });
  }
  printTable(rows);
}

const COMMANDS: Case<string>[] = [
  ['`check`, lines', inputs.lines, 2000, 'check .'],
  ['`check`, kernels', inputs.kernels, 30, 'check .'],
  ['`check`, warnings', inputs.warnings, 100, 'check .'],
  ['`check`, launches', inputs.launches, 100, 'check .'],
  ['`check`, named launches', inputs.namedLaunches, 30, 'check .'],
  ['`check`, defines', inputs.defines, 200, 'check .'],
  ['`export cmake`, files', inputs.files, 300, 'export cmake .'],
  ['`export cmake`, files with properties', inputs.fileProperties, 100, 'export cmake .'],
  ['`explain`, errors', inputs.logLines, 5000, 'explain build.log'],
  ['`run --frames`, pixels', inputs.shownPixels, 1_000_000, 'run . --device cpu --frames frames'],
];

async function commands(sandbox: Sandbox): Promise<void> {
  const { env } = sandbox.command([]);
  const costOf = async (cwd: string, words: string) => {
    const before = await usageOf(process.pid);
    const args = [path.join(repositoryRoot, 'dist/cli.cjs'), ...words.split(' ')];
    execFileSync(process.execPath, args, { cwd, env, stdio: 'ignore' });
    return (await usageOf(process.pid)).processorMs - before.processorMs;
  };
  // Finds the toolchain and compiles the CPU runtime.
  sandbox.write(inputs.lines(4));
  for (const words of ['check .', 'run . --device cpu']) await costOf(sandbox.folder, words);
  await compare(sandbox, COMMANDS, costOf);
}

/** Gets the window ready, and returns what is to be timed. */
type Scene = (app: App, count: number) => Promise<() => Promise<unknown>>;

const QUIET = { intervalMs: 500, processorMs: 50 };

/** The processor time used so far, once compilers, clangd and the window have all come to rest. */
async function usedWhenQuiet(app: App): Promise<number> {
  for (let beforeMs = -Infinity; ; await delay(QUIET.intervalMs)) {
    await app.statusBar.getByText('Checking').waitFor({ state: 'hidden', ...PATIENCE });
    const { processorMs } = await usageOfApp(app);
    if (processorMs - beforeMs <= QUIET.processorMs) return processorMs;
    beforeMs = processorMs;
  }
}

const keystroke: Scene = async (app) => {
  await app.trust();
  await app.openFile('main.cu:2');
  await app.page.locator('.codelens-decoration').first().waitFor(PATIENCE);
  await app.runCommand('Show Problems');
  await app.openFile('main.cu:2');
  return () => app.page.keyboard.press(';');
};

const propertyPage: Scene = async (app) => async () => {
  await app.runCommand('Project Properties');
  await app.page.getByRole('searchbox').fill('definitions');
  await app.page.getByRole('group', { name: 'Preprocessor Definitions', exact: true }).waitFor(PATIENCE);
};

const tabs: Scene = async (app, count) => async () => {
  await app.treeItem('main.cu').click();
  await app.page.getByRole('tree', { name: 'Files' }).focus();
  for (let opened = 1; opened < count; opened++) {
    await app.page.keyboard.press('ArrowDown');
    await app.page.keyboard.press('Space');
  }
  await app.tab(`part${count - 2}.cu`).waitFor(PATIENCE);
};

const picture: Scene = async (app) => async () => {
  await app.treeItem('values.npy').click();
  await app.page.locator('.picture-canvas').waitFor(PATIENCE);
};

const SCENES: Case<Scene>[] = [
  ['A key and its check, lines', inputs.lines, 2000, keystroke],
  ['A key and its check, kernels', inputs.kernels, 30, keystroke],
  ['A key and its check, warnings', inputs.warnings, 100, keystroke],
  ['A key and its check, files', inputs.files, 300, keystroke],
  ['The property page, defines', inputs.defines, 200, propertyPage],
  ['Opening tabs', inputs.files, 15, tabs],
  ['Opening a picture, pixels', inputs.storedPixels, 1_000_000, picture],
];

async function window(sandbox: Sandbox): Promise<void> {
  const app = await sandbox.launch();
  await compare(sandbox, SCENES, async (folder, scene, count) => {
    await app.chooseInFileDialogs(folder);
    await app.runCommand('Open Folder');
    await app.page.locator('.toolbar-project', { hasText: path.basename(folder) }).waitFor(PATIENCE);
    const work = await scene(app, count);
    const beforeMs = await usedWhenQuiet(app);
    await work();
    return (await usedWhenQuiet(app)) - beforeMs;
  });
}

await measureInWindow({ commands, window });
