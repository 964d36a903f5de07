/** What the benchmarks of the real window share. Those that read /proc run on Linux only. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import pidtree from 'pidtree';
import { provideElectron } from '../cli/app/electron-binary';
import { Sandbox, type App } from '../e2e/fixture';
import { hasDisplay, repositoryRoot, runScript, runWithDisplay } from '../scripts/run-script';
import { describeLoad } from './measure';

export const PATIENCE = { timeout: 300_000 };

/** Runs the parts that the command line names, or else all, each in a sandbox of its own. */
export function measureInWindow(parts: Record<string, (sandbox: Sandbox) => Promise<void>>): Promise<void> {
  const wanted = process.argv.slice(2);
  return runScript(async () => {
    if (!hasDisplay()) return runWithDisplay([...process.execArgv, ...process.argv.slice(1)]);
    process.env.WARPBENCH_E2E_ELECTRON = JSON.stringify(provideElectron());
    for (const [name, part] of Object.entries(parts)) {
      if (wanted.length > 0 && !wanted.includes(name)) continue;
      const sandbox = new Sandbox();
      await part(sandbox).finally(() => sandbox.dispose());
      console.log(`${name}: ${describeLoad()}\n`);
    }
    return 0;
  });
}

/** Writes an Electron app whose window, of Warpbench's size, runs the script. Returns its main file. */
export async function writeBareApp(folder: string, script: string): Promise<string> {
  mkdirSync(folder);
  const scripts = { 'page.js': script, 'worker.js': `import 'monaco-editor/editor/editor.worker.js';` };
  for (const [name, contents] of Object.entries(scripts)) {
    await build({
      stdin: { contents, resolveDir: repositoryRoot },
      outfile: path.join(folder, name),
      bundle: true,
      minify: true,
      loader: { '.ttf': 'file' },
      logLevel: 'error',
    });
  }
  writeFileSync(
    path.join(folder, 'index.html'),
    '<link rel="stylesheet" href="page.css"><body style="margin: 0; width: 710px; height: 555px"><script src="page.js"></script>',
  );
  writeFileSync(
    path.join(folder, 'main.cjs'),
    `const { app, BrowserWindow, Menu } = require('electron');
     app.setPath('userData', __dirname);
     Menu.setApplicationMenu(null);
     app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile(__dirname + '/index.html'));`,
  );
  return path.join(folder, 'main.cjs');
}

export const MONACO_BUILDS = {
  /** As its package has it, with suggestions from the file's words. */
  'Bare Monaco': `
    import * as monaco from 'monaco-editor';
    self.MonacoEnvironment = { getWorker: () => new Worker('worker.js') };`,
  'Monaco with no features': `
    import * as monaco from 'monaco-editor/editor.js';
    import 'monaco-editor/editor/browser/coreCommands.js';
    import 'monaco-editor/languages/definitions/cpp/register.js';`,
};

/** A page with nothing but an editor, and the cursor on the line. */
export const monacoPage = (imports: string, source: string, line: number): string => `
  ${imports}
  const editor = monaco.editor.create(document.body, {
    value: ${JSON.stringify(source)}, language: 'cpp', fontSize: 13, lineHeight: 20,
    minimap: { enabled: false }, editContext: false, automaticLayout: true,
  });
  editor.setPosition({ lineNumber: ${line}, column: 1 });
  editor.revealLineInCenter(${line});
  editor.focus();`;

/** Empty for a process that has ended. */
function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

const TICK_MS = 10;

/** A process and all below it. Memory is the proportional set size, which counts a shared page once in all. */
export async function usageOf(root: number): Promise<{ memoryMiB: number; processorMs: number }> {
  const usage = { memoryMiB: 0, processorMs: 0 };
  for (const pid of await pidtree(root, { root: true })) {
    usage.memoryMiB += Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;
    // User and system time, of the process and of the children that it has waited for.
    const ticks = readProc(pid, 'stat').replace(/.*\) /, '').split(' ').slice(11, 15);
    usage.processorMs += ticks.reduce((sum, count) => sum + Number(count), 0) * TICK_MS;
  }
  return usage;
}

export const usageOfApp = async ({ electron }: App) => usageOf(await electron.evaluate(() => process.pid));

const WATCH_TIMER = `{
  let [lastMs, longestMs] = [performance.now(), 0];
  const tick = () => { longestMs = Math.max(longestMs, performance.now() - lastMs); lastMs = performance.now(); };
  const timer = setInterval(tick, 4);
  globalThis.longestWait = () => (clearInterval(timer), tick(), longestMs);
  undefined;
}`;

/** The longest gap between the ticks of a 4 ms timer. A page that loads anew is watched from when it first draws. */
export async function stallsDuring({ electron, page }: App, work: () => Promise<unknown>) {
  await page.addInitScript(`new MutationObserver((_, observer) => {
    if (!document.querySelector('.workbench[aria-busy=false]')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => globalThis.longestWait ?? (() => ${WATCH_TIMER})()));
  }).observe(document, { childList: true, subtree: true })`);
  await Promise.all([page.evaluate(WATCH_TIMER), electron.evaluate(WATCH_TIMER)]);
  const startMs = performance.now();
  await work();
  const elapsedMs = performance.now() - startMs;
  const [pageMs, mainMs] = await Promise.all([
    page.evaluate<number>('longestWait()'),
    electron.evaluate<number>('longestWait()'),
  ]);
  return { 'Done in, ms': elapsedMs, 'Page stall, ms': pageMs, 'Main stall, ms': mainMs };
}
