import fs from 'node:fs';
import path from 'node:path';
import { hasGpu, hasNvcc } from '../testing/tools';
import { readCanvas } from './canvas';
import { BUILD_WAIT, expect, test } from './fixture';

/** The share of the square that the set covers, worked out here and not by the kernel. */
function juliaShare(cReal: number, cImag: number): number {
  let inside = 0;
  for (let pixel = 0; pixel < 500 * 500; pixel++) {
    let [real, imag] = [pixel % 500, Math.floor(pixel / 500)].map((at) => (1.5 * (250 - at)) / 250);
    let step = 0;
    for (; step < 200 && real * real + imag * imag <= 1000; step++) {
      [real, imag] = [real * real - imag * imag + cReal, 2 * real * imag + cImag];
    }
    if (step === 200) inside++;
  }
  return inside / 500 ** 2;
}

test('F5 draws the sample, and again after its constant is edited', async ({ sandbox }) => {
  const app = await sandbox.launch([]);
  await expect(app.editor).toContainText('C_REAL = -0.8f');
  await app.runToEnd();
  await expect(app.statusBar).toContainText(hasGpu ? 'Ran on NVIDIA' : /Ran on CPU \(no /);
  expect((await readCanvas(app)).redShare).toBeCloseTo(juliaShare(-0.8, 0.156), 2);

  await app.openFile('julia.cu:9');
  await app.page.keyboard.press('Shift+End');
  await app.page.keyboard.insertText('constexpr float C_REAL = -0.1f;');
  await app.runToEnd();
  const { colors, redShare } = await readCanvas(app, [
    [0.5, 0.5],
    [0.02, 0.02],
  ]);
  expect(colors).toEqual([
    [255, 0, 0],
    [0, 0, 0],
  ]);
  expect(redShare).toBeCloseTo(juliaShare(-0.1, 0.156), 2);
});

test('the block size in the form is the size of the real launch', async ({ sandbox }) => {
  const app = await sandbox.launch([]);
  await app.runToEnd();
  await expect(app.terminal('program')).toContainText('63 x 63 blocks of 16 x 16 threads');
  expect((await readCanvas(app)).aspect).toBeCloseTo(1, 1);

  await app.page.keyboard.press('Alt+Enter');
  await app.page.getByRole('option', { name: 'Launches' }).click();
  await app.page.getByLabel('Block x').fill('32');
  await app.page.getByLabel('Block y').fill('4');
  await app.runToEnd();
  await expect(app.terminal('program')).toContainText('32 x 250 blocks of 32 x 4 threads');
  expect(fs.readFileSync(path.join(sandbox.config, 'samples/julia/warpbench.json'), 'utf8')).toMatch(
    /\/\/ julia\.cu launches with[^]*"block": \[32, 4\]/,
  );

  // With the grid fixed, blocks half as tall reach only the upper half of the picture.
  await app.select('Grid is given as', 'Blocks');
  await expect(app.page.getByLabel('Grid y')).toHaveValue('250');
  await app.page.getByLabel('Block y').fill('2');
  await app.runToEnd();
  expect((await readCanvas(app)).aspect).toBeCloseTo(2, 1);
});

test("Max Used Register lowers ptxas's count", async ({ sandbox }) => {
  test.skip(!hasNvcc, 'needs nvcc');
  const app = await sandbox.launchWith({ 'blur.cu': fs.readFileSync('fixtures/register-hungry.cu') });
  await app.trust();
  const registers = async () => {
    await app.button('Build').click();
    await expect(app.statusBar).toContainText('Building');
    await expect(app.statusBar).toContainText('Built for the GPU', BUILD_WAIT);
    await app.page.getByRole('tab', { name: 'Kernels' }).click();
    return Number(await app.page.getByRole('row', { name: 'blur' }).locator('.figure').first().textContent());
  };
  expect(await registers()).toBeGreaterThan(64);

  await app.page.keyboard.press('Alt+Enter');
  await app.page.getByRole('searchbox').fill('max used');
  await app.page.getByRole('textbox', { name: 'Max Used Register' }).fill('40');
  await expect(app.page.getByRole('region', { name: 'Command line' })).toContainText('-maxrregcount=40');
  expect(await registers()).toBe(40);
  await expect(app.page.locator('.spilled').first()).toBeVisible();
});
