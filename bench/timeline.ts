/**
 * A million events in the real window, from a program traced on the CPU device: the longest wait for a frame while
 * they are read, zoomed, panned, sorted, filtered and exported. The export is then opened and zoomed in the same
 * Chromium's chrome://tracing. Run "npm run build && npx tsx bench/timeline.ts".
 */
import { statSync } from 'node:fs';
import { loadavg } from 'node:os';
import { provideElectron } from '../cli/app/electron-binary';
import { Sandbox, type App } from '../e2e/fixture';
import { hasDisplay, runScript, runWithDisplay } from '../scripts/run-script';
import { describeMachine, quantile } from './measure';

const STALL_MS = 100;
const PATIENCE = { timeout: 300_000 };

/** Each round is a launch and a copy, with their calls. */
const SOURCE = `#include <cstdio>
  template <int rounds> __global__ void work(float *values) {
    for (int round = 0; round < rounds; round++) values[threadIdx.x] = values[threadIdx.x] * 0.5f + 1;
  }
  int main() {
    float *values, copy[32];
    cudaMalloc(&values, sizeof copy);
    cudaStream_t streams[4];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    for (int round = 0; round < 250000; round++) {
      cudaStream_t stream = streams[round % 4];
      if (round % 3) work<1><<<1, 32, 0, stream>>>(values);
      else work<20><<<1, 1 + round % 32, 0, stream>>>(values);
      cudaMemcpyAsync(copy, values, 4 + round % 32 * 4, cudaMemcpyDeviceToHost, stream);
    }
    puts("Ready");
    getchar();
  }`;

/** Both note the time of each turn that their thread is free to take. */
const WATCH_FRAMES = `window.turnsMs = [];
  requestAnimationFrame(function turn() { turnsMs.push(performance.now()); requestAnimationFrame(turn); })`;
const WATCH_MAIN = `globalThis.turnsMs = []; void setInterval(() => turnsMs.push(performance.now()), 2)`;
const TAKE_GAPS = `[...turnsMs.splice(0, turnsMs.length, performance.now()), performance.now()]
  .map((timeMs, at, all) => timeMs - all[at - 1]).slice(1)`;

/** Sends the timeline one event in each animation frame. */
const eachFrame = (frames: number, event: string) => `(async () => {
  const timeline = document.querySelector('.trace-timeline');
  const { left, top } = timeline.getBoundingClientRect();
  for (let frame = 0; frame < ${frames}; frame++) {
    await new Promise(requestAnimationFrame);
    timeline.dispatchEvent(${event});
  }
})()`;
const wheel = (deltas: string) =>
  `new WheelEvent('wheel', { clientX: left + 400, clientY: top + 30, cancelable: true, ${deltas} })`;

function actionsOf(app: App, sandbox: Sandbox): Record<string, () => Promise<unknown>> {
  const { page } = app;
  const arranged = () => page.locator('.trace-grid[aria-busy=false]').waitFor(PATIENCE);
  const sortBy = (title: string) => () => page.locator('.trace-header').getByText(title).click().then(arranged);
  const filter = (text: string) => () => page.locator('.trace input[type=search]').fill(text).then(arranged);
  return {
    read: () => page.keyboard.press('Enter').then(arranged),
    'zoom in and out': () => page.evaluate(eachFrame(240, wheel('deltaY: frame < 120 ? -30 : 30'))),
    pan: () => page.evaluate(eachFrame(240, wheel('deltaY: frame ? 0 : -400, deltaX: frame ? 5 : 0'))),
    select: () => page.evaluate(eachFrame(120, `new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true })`)),
    'sort by duration': sortBy('Duration'),
    'sort by name': sortBy('Name'),
    filter: filter('work<20> stream'),
    'clear the filter': filter(''),
    async export() {
      await app.chooseInFileDialogs(sandbox.path('trace.json'));
      await page.locator('[aria-label="Export Chrome Trace"]').click();
      await page.locator('.notification', { hasText: 'Saved' }).waitFor(PATIENCE);
    },
  };
}

/** In chrome://tracing. A zoom is what its W and S keys do, one step in each frame. */
const VIEWER = `document.querySelector('x-profiling-view')`;
const OPEN_IN_CHROME = `(async () => {
  ${VIEWER}.setActiveTrace('trace.json', text);
  while (!${VIEWER}.timelineView_.model?.bounds.range) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
})()`;
const ZOOM_IN_CHROME = `(async () => {
  for (let frame = 0; frame < 240; frame++) {
    await new Promise(requestAnimationFrame);
    ${VIEWER}.timelineView_.trackView.zoomBy_(2 ** (frame < 120 ? 0.15 : -0.15), false);
  }
})()`;

type Evaluate = (script: string) => Promise<number[]>;

/** Driven from the main process, because the page's polyfills confuse Playwright. Handing the text over is not timed. */
async function openChromeTracing({ electron }: App, file: string): Promise<Evaluate> {
  const window = await electron.evaluateHandle(async ({ BrowserWindow }, path) => {
    const opened = new BrowserWindow(BrowserWindow.getAllWindows()[0]?.getBounds());
    await opened.loadURL('chrome://tracing');
    const parts = process
      .getBuiltinModule('node:fs')
      .createReadStream(path, { encoding: 'utf8', highWaterMark: 2 ** 22 });
    for await (const part of parts)
      await opened.webContents.executeJavaScript(`void (window.parts ??= []).push(${JSON.stringify(part)})`);
    await opened.webContents.executeJavaScript(`void (window.text = parts.splice(0).join(''))`);
    return opened;
  }, file);
  return (script) => window.evaluate(({ webContents }, own) => webContents.executeJavaScript(own), script);
}

async function timeActions({ electron }: App, evaluate: Evaluate, actions: Record<string, () => Promise<unknown>>) {
  await evaluate(WATCH_FRAMES);
  const takeGaps = () => Promise.all([evaluate(TAKE_GAPS), electron.evaluate<number[]>(TAKE_GAPS)]);
  const rows: Record<string, Record<string, number>> = {};
  for (const [name, act] of Object.entries(actions)) {
    await takeGaps();
    const startMs = performance.now();
    await act();
    const elapsedMs = performance.now() - startMs;
    const [framesMs, mainMs] = await takeGaps();
    rows[name] = {
      'done in ms': Math.round(elapsedMs),
      'median frame ms': Math.round(quantile(framesMs, 0.5)),
      'worst frame ms': Math.round(quantile(framesMs, 1)),
      'main process, worst ms': Math.round(quantile(mainMs, 1)),
    };
  }
  console.table(rows);
  return Object.values(rows);
}

async function measure(sandbox: Sandbox): Promise<number> {
  const app = await sandbox.launchWith({ 'main.cu': SOURCE });
  await app.trust();
  await app.select('Device', 'CPU');
  await app.button('Trace').click();
  await app.terminal('program').getByText('Ready').waitFor(PATIENCE);
  await app.terminal('program').click({ force: true });
  await app.electron.evaluate(WATCH_MAIN);
  const rows = await timeActions(app, (script) => app.page.evaluate(script), actionsOf(app, sandbox));
  const events = await app.page.locator('.trace-bar > [role=status]').innerText();
  const other = await openChromeTracing(app, sandbox.path('trace.json'));
  await timeActions(app, other, {
    'chrome://tracing: read': () => other(OPEN_IN_CHROME),
    'chrome://tracing: zoom': () => other(ZOOM_IN_CHROME),
  });
  const size = Math.round(statSync(sandbox.path('trace.json')).size / 1e6);
  console.log(`${events} events, ${size} MB of JSON; ${describeMachine()}, load average ${loadavg()[0]}`);
  return rows.some((row) => (row['worst frame ms'] ?? 0) > STALL_MS) ? 1 : 0;
}

await runScript(() => {
  if (!hasDisplay()) return runWithDisplay([...process.execArgv, import.meta.filename]);
  process.env.WARPBENCH_E2E_ELECTRON = JSON.stringify(provideElectron());
  const sandbox = new Sandbox();
  return measure(sandbox).finally(() => sandbox.dispose());
});
