/** `npm run screenshots` follows docs/tour.md in the real app and rewrites docs/images. It needs nvcc, gdb and pngquant. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { BUILD_WAIT, expect, test, type App } from './fixture';

const SETTLE_MS = 1000;

async function prepare(app: App): Promise<void> {
  await app.electron.evaluate(({ BrowserWindow, nativeTheme }) => {
    nativeTheme.themeSource = 'light';
    BrowserWindow.getAllWindows()[0]?.setContentSize(1440, 800);
  });
  await app.select('Device', 'CPU');
}

async function shoot({ page }: App, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  // The commands below the property form are full of this machine's paths.
  const input = await page.screenshot({ style: '.command-preview { display: none !important; }' });
  fs.writeFileSync(`docs/images/${name}.png`, execFileSync('pngquant', ['--nofs', '--strip', '128', '-'], { input }));
}

test('the Julia sample', async ({ sandbox }) => {
  const app = await sandbox.launch([]);
  const { page } = app;
  await prepare(app);
  await app.runToEnd();
  await app.openFile('julia.cu:25');
  await expect(page.locator('.codelens-decoration')).toContainText('registers', BUILD_WAIT);
  await shoot(app, 'workbench');

  await page.keyboard.press('Alt+Enter');
  await page.getByRole('option', { name: 'Launches' }).click();
  await page.getByLabel('Block x').fill('32');
  await page.getByLabel('Block y').fill('8');
  await app.runToEnd();
  await expect(app.terminal('program')).toContainText('32 x 125 blocks of 32 x 8 threads');
  await shoot(app, 'launches');
  await app.runCommand('Close Tab');

  await app.openFile('julia.cu:26');
  await page.keyboard.press('F4');
  await expect(page.getByLabel('Kernel time')).toContainText('CPU time', BUILD_WAIT);
  await app.openFile('julia.cu:10');
  await page.keyboard.press('Shift+End');
  await page.keyboard.insertText('constexpr float C_IMAG = 0.15f;');
  const times = page.getByRole('list', { name: 'Time after each edit' }).getByRole('listitem');
  await expect(times).toHaveCount(2, BUILD_WAIT);
  await shoot(app, 'lab');
  await app.button('Stop the Lab').click();

  await app.openFile('julia.cu:31');
  await app.runCommand('Stop in Block and Thread');
  await page.getByRole('textbox', { name: 'Block' }).fill('16, 62');
  await page.getByRole('textbox', { name: 'Thread' }).fill('3, 4');
  await page.keyboard.press('Enter');
  await page.keyboard.press('F5');
  await page.getByRole('treeitem', { name: 'y = 500' }).first().waitFor(BUILD_WAIT);
  await page.keyboard.press('F10');
  await expect(page.getByRole('listbox', { name: 'Call stack' })).toContainText('julia.cu:32');
  await page.getByRole('treeitem', { name: /^pixels = / }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'View as Image…' }).click();
  await page.getByLabel('Width').fill('1000');
  await page.getByLabel('Height').fill('1000');
  await page.keyboard.press('Enter');
  await expect(page.locator('.viewer-header')).toContainText('pixels', BUILD_WAIT);
  await shoot(app, 'debug');
  await page.keyboard.press('Shift+F5');
  await expect(app.button('Start Debugging')).toBeVisible();

  await app.runCommand('Show Explorer');
  await app.button('Trace').click();
  await page
    .locator('.trace-row[aria-selected]')
    .filter({ hasText: /^julia/ })
    .click(BUILD_WAIT);
  await shoot(app, 'timeline');
});

test('a launch that needs too many registers', async ({ sandbox }) => {
  sandbox.write({ '../blur/blur.cu': fs.readFileSync('fixtures/register-hungry.cu') });
  const app = await sandbox.launch([sandbox.path('../blur/blur.cu')]);
  await app.trust();
  await prepare(app);
  await app.runCommand('Toggle Side Pane');
  await app.page.getByRole('tab', { name: 'Problems' }).click();
  await expect(app.page.getByRole('button', { name: 'Shrink the block' })).toBeVisible(BUILD_WAIT);
  await app.openFile('blur.cu:26');
  await shoot(app, 'checks');
});
