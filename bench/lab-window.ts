/**
 * Frames a second in the real window while a slider moves, for a cheap kernel of 1000 x 1000 pixels.
 * Run "npm run build && npx tsx bench/lab-window.ts". With no display it uses Xvfb, and so software rendering.
 */
import { loadavg } from 'node:os';
import { provideElectron } from '../cli/app/electron-binary';
import { Sandbox } from '../e2e/fixture';
import { hasDisplay, runScript, runWithDisplay } from '../scripts/run-script';
import { describeMachine } from './measure';

const SECONDS = 6;

const SOURCE = `#define DIM 1000
__global__ void paint(uchar4 *pixels, float gain) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < DIM && y < DIM) pixels[y * DIM + x] = make_uchar4(127 + 60 * gain, x / 4, y / 4, 255);
}`;

/** Drags the slider a little at every animation frame, and counts those on which the picture has changed. */
const DRAG = `(async () => {
  const [thumb, canvas] = ['.lab-thumb', '.picture-canvas'].map((selector) => document.querySelector(selector));
  const { x, y } = thumb.getBoundingClientRect();
  const send = (type, clientX) => thumb.dispatchEvent(
    new PointerEvent(type, { clientX, clientY: y, bubbles: true, pointerId: 1, pointerType: 'mouse', buttons: 1 }));
  send('pointerdown', x);
  let [shown, last] = [0, -1];
  for (let move = 0, end = performance.now() + ${1000 * SECONDS}; performance.now() < end; move++) {
    send('pointermove', x - 4 * (move % 50));
    await new Promise(requestAnimationFrame);
    const [red] = canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    if (red !== last) shown++;
    last = red;
  }
  send('pointerup', x);
  return shown;
})()`;

async function measure(): Promise<number> {
  process.env.WARPBENCH_E2E_ELECTRON = JSON.stringify(provideElectron());
  const sandbox = new Sandbox();
  try {
    const app = await sandbox.launchWith({ 'paint.cu': SOURCE });
    await app.trust();
    await app.runCommand('Run Kernel in Lab');
    await app.page.getByLabel('Kernel time').waitFor({ timeout: 120_000 });
    await app.button('Checking').waitFor({ state: 'hidden', timeout: 120_000 });
    const shown = await app.page.evaluate<number>(DRAG);
    console.log(
      `${(shown / SECONDS).toFixed(1)} frames a second. ${await app.page.locator('.lab-status').innerText()}`,
    );
    console.log(`${describeMachine()}, load average ${loadavg()[0]}`);
    return 0;
  } finally {
    await sandbox.dispose();
  }
}

await runScript(() => (hasDisplay() ? measure() : runWithDisplay([...process.execArgv, import.meta.filename])));
