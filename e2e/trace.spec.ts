import { readCanvas } from './canvas';
import { BUILD_WAIT, expect, test, type App, type Sandbox } from './fixture';

const PIPELINE = `#include <cstdio>
__global__ void ramp(float *image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = x / float(width - 1);
}
__global__ void invert(float *image, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) image[at] = 1 - image[at];
}
int main() {
  const int width = 600, height = 300;
  static float result[width * height];
  float *image;
  cudaMalloc(&image, width * height * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  ramp<<<dim3(38, 19), dim3(16, 16)>>>(image, width, height);
  invert<<<704, 256, 0, stream>>>(image, width * height);
  cudaMemcpy(result, image, sizeof result, cudaMemcpyDeviceToHost);
  cudaSetDevice(99);
  cudaFree(image);
}
`;

const ENDLESS = `#include <cstdio>
#include <chrono>
#include <thread>
__global__ void count(int *values, int round) { values[threadIdx.x] = round; }
int main() {
  int *values;
  cudaMalloc(&values, 32 * sizeof(int));
  for (int round = 1;; round++) {
    count<<<1, 32>>>(values, round);
    cudaDeviceSynchronize();
    if (round == 40) puts("forty rounds");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}
`;

const timelineOf = (app: App) => app.page.getByRole('application', { name: 'Timeline' });
const detailsOf = (app: App) => app.page.getByRole('region', { name: 'Selected event' });
const rowsOf = (app: App, name = 'Events') =>
  app.page
    .getByRole('grid', { name })
    .getByRole('row')
    .filter({ has: app.page.getByRole('gridcell') });

async function openOnCpu(sandbox: Sandbox, source: string): Promise<App> {
  const app = await sandbox.launchWith({ 'main.cu': source });
  await app.trust();
  await app.select('Device', 'CPU');
  return app;
}

test('a trace has a timeline and a table, reports an ignored failure, and shows an allocation', async ({ sandbox }) => {
  const app = await openOnCpu(sandbox, PIPELINE);
  const { page } = app;
  const [timeline, details, rows] = [timelineOf(app), detailsOf(app), rowsOf(app)];
  await app.button('Trace').click();
  await expect(timeline).toBeVisible(BUILD_WAIT);

  await test.step('the table leads to the timeline, the call and the source', async () => {
    await app.select('Kind of event', 'Kernels');
    await expect(rows).toHaveText([
      /^ramp.*Default stream38 x 1916 x 16main.cu:17$/,
      /^invert.*Stream 1704256main.cu:18$/,
    ]);
    await rows.first().dblclick();
    await expect(app.statusBar).toContainText('Ln 17,');
    // The kernel now fills the middle of the second lane.
    const { width = 0 } = (await timeline.boundingBox()) ?? {};
    const middle = { x: (width + 132) / 2, y: 50 };
    await timeline.hover({ position: middle });
    await expect(page.getByRole('tooltip')).toContainText(/^ramp.*38 x 19/);
    const readColor = (canvas: HTMLCanvasElement, { x, y }: typeof middle) =>
      canvas.getContext('2d')?.getImageData(x, y, 1, 1).data[3];
    await expect.poll(() => timeline.locator('canvas').evaluate(readColor, middle)).toBe(255);
    await details.getByRole('button', { name: /^Select cudaLaunch/ }).click();
    await expect(details).toContainText('Host thread 1');
  });

  await test.step('the keyboard selects and measures', async () => {
    await timeline.press('l');
    await expect(details).toContainText(/^ramp/);
    await timeline.press('Shift+ArrowDown');
    await expect(details).toContainText(/^invert/);
    await expect(rows.last()).toHaveAttribute('aria-selected', 'true');
    await expect(page.getByText(/^Measured \d/)).toBeVisible();
    await timeline.press('Escape');
    await expect(page.getByText(/^Measured \d/)).toBeHidden();
  });

  await test.step('the failed call is listed, and is a problem on its line', async () => {
    await app.button('1 failed call').click();
    await expect(rows).toHaveText([/cudaSetDevice: cudaErrorInvalidDevice.*main.cu:20/]);
    await expect(page.locator('.squiggly-error')).toBeVisible();
    await page.getByRole('tab', { name: /^Problems/ }).click();
    await expect(page.getByRole('tabpanel', { name: /^Problems/ })).toContainText(/cudaSetDevice.*main.cu:20/);
    await app.runCommand('Show Timeline');
    await expect(timeline).toBeFocused();
  });

  await test.step('an allocation is seen after either launch', async () => {
    await app.select('Kind of event', 'Allocations');
    await rows.first().click();
    const leftAndRight = async () =>
      (
        await readCanvas(app, [
          [0.05, 0.5],
          [0.95, 0.5],
        ])
      ).colors.map(([red = 0]) => (red > 128 ? 'light' : 'dark'));
    for (const [launch, expected] of [
      ['1', ['dark', 'light']],
      ['2', ['light', 'dark']],
    ] as const) {
      await app.button('View Contents…').click();
      await expect(page.getByLabel('Width')).toHaveValue('600');
      await page.getByLabel('After launch').fill('3');
      await expect(app.button('View')).toBeDisabled();
      await page.getByLabel('After launch').fill(launch);
      await page.keyboard.press('Enter');
      await expect(page.getByText(`Launch ${launch}`, { exact: true })).toBeVisible(BUILD_WAIT);
      await expect.poll(leftAndRight).toEqual(expected);
    }
  });

  await test.step('the summary and the export have both kernels', async () => {
    await page.getByRole('radio', { name: 'Summary' }).click();
    await page.getByRole('grid', { name: 'Summary' }).getByRole('button', { name: 'Name' }).click();
    await expect(rowsOf(app, 'Summary')).toHaveText([/^Copy to host.*703.1 KiB$/, /^invert/, /^ramp/]);
    await app.chooseInFileDialogs(sandbox.path('trace.json'));
    await app.button('Export Chrome Trace').click();
    await expect(page.getByRole('alert').filter({ hasText: 'Saved' })).toBeVisible();
    const { traceEvents } = JSON.parse(sandbox.read('trace.json')) as { traceEvents: { name: string }[] };
    expect(traceEvents.map(({ name }) => name)).toEqual(expect.arrayContaining(['ramp', 'invert', 'cudaMemcpy']));
  });

  await test.step('the failure lasts until the next build', async () => {
    await expect(page.locator('.squiggly-error')).toBeVisible();
    await app.button('Build').click();
    await expect(page.locator('.squiggly-error')).toBeHidden(BUILD_WAIT);
  });
});

test('stopping an endless program gives its trace, and viewing its memory stops it again', async ({ sandbox }) => {
  const app = await openOnCpu(sandbox, ENDLESS);
  await app.clickMenu('trace.start');
  await expect(app.terminal('program')).toContainText('forty rounds', BUILD_WAIT);
  await app.button('Stop').click();
  await app.page.getByLabel('Filter the trace').fill('count');
  await expect(rowsOf(app).first()).toContainText(/^count/);
  await app.page.getByRole('grid', { name: 'Events' }).press('End');
  await expect(detailsOf(app)).toContainText(/Launch(\d{3,}|[4-9]\d)/);

  await app.page.getByLabel('Filter the trace').fill('memory');
  await rowsOf(app).filter({ hasText: '128 bytes' }).click();
  await app.button('View Contents…').click();
  await app.page.getByLabel('After launch').fill('17');
  await app.button('View').click();
  await expect(app.page.getByText('Launch 17', { exact: true })).toBeVisible(BUILD_WAIT);
  await expect(app.page.getByRole('region', { name: 'Viewer' })).toContainText('32, i32');
  await expect(app.button('Stop')).toBeDisabled();
});
