import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { hasNvcc } from '../testing/tools';
import { App, BUILD_WAIT, expect, test, type Sandbox } from './fixture';

const KERNELS = Array.from(
  { length: 100 },
  (_, at) => `__global__ void fill${at}(int *p) {\n  *p = ${at};\n}\n\n`,
).join('');

async function launchAgain(sandbox: Sandbox, paths: string[]): Promise<void> {
  const { executablePath, args, cwd, env } = sandbox.command(paths);
  await promisify(execFile)(executablePath, args, { cwd, env });
}

/** Opens a second window, whose script with this word in its name does not arrive until `release` is called. */
async function openHeld(sandbox: Sandbox, { electron }: App, word: string, paths: string[]) {
  const gate = await electron.evaluateHandle(({ session }, held) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    session.defaultSession.webRequest.onBeforeRequest(({ url }, proceed) =>
      url.includes(held) ? void promise.then(() => proceed({})) : proceed({}),
    );
    return { resolve };
  }, word);
  const [page] = await Promise.all([electron.waitForEvent('window'), launchAgain(sandbox, paths)]);
  page.on('pageerror', (error) => sandbox.pageErrors.push(error.message));
  return { app: new App(electron, page), release: () => gate.evaluate(({ resolve }) => resolve()) };
}

const closeWindow = async ({ electron, page }: App) =>
  (await electron.browserWindow(page)).evaluate((window) => window.close());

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

  // A reload replaces every line from the first change to the last.
  sandbox.write({ 'many.cu': `${KERNELS.replace('{', '{ // Theirs.')}// The end.` });
  await expect(line('// Theirs.')).toBeVisible();
  await hasLens('fill1(');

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

test('the last file on the command line ends in front', async ({ sandbox }) => {
  const names = ['a.cu', 'notes.txt', 'b.cu'];
  sandbox.write(Object.fromEntries(names.map((name) => [name, `// ${name}`])));
  const app = await sandbox.launch(names.map((name) => sandbox.path(name)));
  await expect(app.page.locator('.editor-tab')).toHaveText(names);
  await expect(app.editor).toContainText('// b.cu');
});

test('nothing that is done before the features have loaded is lost', async ({ sandbox }) => {
  sandbox.write({ 'a.cu': '', 'b.cu': '', '../other/c.cu': '' });
  const first = await sandbox.launch([sandbox.path('../other')]);

  await test.step('keys, a shortcut, a change on disk and another launch', async () => {
    const { app, release } = await openHeld(sandbox, first, '/features-', [sandbox.path('a.cu')]);
    const { page } = app;
    await expect(page.locator('.inputarea')).toBeFocused();
    sandbox.write({ 'a.cu': '// theirs' });
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await expect(app.editor).toContainText('// theirs');
    await page.keyboard.press('End');
    await page.keyboard.type(' and mine');
    await page.keyboard.press('ControlOrMeta+S');
    await launchAgain(sandbox, [sandbox.path('b.cu')]);
    await expect(page.locator('.workbench')).toHaveAttribute('aria-busy', 'true');
    await release();
    await expect.poll(() => sandbox.read('a.cu')).toBe('// theirs and mine');
    await expect(app.tab('b.cu')).toHaveAttribute('aria-selected', 'true');

    await app.runCommand('Project Properties');
    await expect(page.getByRole('searchbox', { name: 'Search properties' })).toBeFocused();
    await page.keyboard.press('ControlOrMeta+\\');
    await app.openFile('a.cu');
    await Promise.all([page.waitForEvent('close'), closeWindow(app)]);
  });

  await test.step('a restored page in another group leaves the keyboard alone', async () => {
    const { app, release } = await openHeld(sandbox, first, '/features-', [sandbox.folder]);
    const { page } = app;
    const input = page.locator('.editor-group[data-active] .inputarea');
    await expect(input).toBeFocused();
    await expect(page.locator('.editor-tab')).toHaveText(['a.cu', 'b.cu', 'a.cu']);
    await release();
    await expect(page.getByRole('searchbox', { name: 'Search properties' })).toBeVisible();
    await expect(input).toBeFocused();
    await Promise.all([page.waitForEvent('close'), closeWindow(app)]);
  });

  await test.step('a page that was too early to hear of closing is told again', async () => {
    const { app, release } = await openHeld(sandbox, first, '/main.js', [sandbox.path('b.cu')]);
    const heard = app.page.waitForEvent('console', (message) => message.text() === 'window.closing');
    await closeWindow(app);
    await app.page.evaluate('warpbench.onEvent((name) => console.log(name))');
    await Promise.all([heard, app.page.waitForEvent('close'), release()]);
  });
});
