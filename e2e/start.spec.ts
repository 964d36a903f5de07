import fs from 'node:fs';
import { hasNvcc } from '../testing/tools';
import { BUILD_WAIT, expect, test } from './fixture';

const KERNELS = Array.from(
  { length: 100 },
  (_, at) => `__global__ void fill${at}(int *p) {\n  *p = ${at};\n}\n\n`,
).join('');

test('the first editor, which is older than the features, has its margin and its lenses', async ({ sandbox }) => {
  test.skip(!hasNvcc, 'needs nvcc');
  const app = await sandbox.launchWith({ 'many.cu': KERNELS });
  const { page } = app;
  await app.trust();
  const lenses = page.locator('.codelens-decoration').filter({ hasText: 'registers' }).filter({ visible: true });
  const line = (text: string) => app.editor.locator('.view-line', { hasText: text });
  const topOf = async (locator) => (await locator.boundingBox())?.y;
  const hasLens = (text: string) =>
    expect(async () => {
      const top = await topOf(line(text));
      const gaps = await Promise.all((await lenses.all()).map(async (lens) => top - (await topOf(lens))));
      expect(gaps.filter((gap) => gap > 0 && gap < 22)).toHaveLength(1);
    }).toPass(BUILD_WAIT);
  await hasLens('fill0(');

  const margin = await page.locator('.glyph-margin').boundingBox();
  await page.mouse.click(margin.x + 8, (await topOf(line('*p = 0;'))) + 8);
  await expect(page.locator('.code-editor .breakpoint-mark')).toHaveCount(1);

  // The text no longer compiles, so the lenses move with their lines.
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.insertText('broken\n\n');
  await page.keyboard.press('ControlOrMeta+End');
  await hasLens('fill99(');
});

test('a picture that the app is started with opens in the viewer', async ({ sandbox }) => {
  sandbox.write({ 'icon.png': fs.readFileSync('resources/window-icon.png') });
  const { page } = await sandbox.launch([sandbox.path('icon.png')]);
  await expect(page.locator('.picture-canvas')).toBeVisible();
  await expect(page.locator('.editor-tab')).toHaveCount(0);
});
