import { ask } from './fault-helpers';
import { BUILD_WAIT, expect, test } from './fixture';

const MARKUP = '<img id=made src=x> **b** [l](command:window.quit) {0} &amp;';
const NAME = `${MARKUP}.cpp`;

test('names, compiler output and property values are shown as text', async ({ sandbox }) => {
  test.skip(process.platform === 'win32', 'Windows has no such file names');
  sandbox.write({
    [NAME]: `#error ${MARKUP}\nint main() {}\n`,
    'warpbench.json': JSON.stringify({ defines: [`A=${MARKUP}`] }),
  });
  const app = await sandbox.launch([sandbox.path(NAME)]);
  const { page } = app;
  await page.evaluate(() => {
    const look = () => document.querySelector('#made, [data-href^="command:window"]') && (document.body.id = 'broken');
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
  });
  await expect(app.tab(NAME)).toBeVisible();
  await expect(app.treeItem(NAME)).toBeVisible();
  await ask(app, 'workspace.setTrust', { trusted: true });

  await app.select('Device', 'CPU');
  await page.keyboard.press('F5');
  await expect(
    page
      .getByRole('option')
      .filter({ hasText: `#error ${MARKUP}` })
      .first(),
  ).toContainText(NAME, BUILD_WAIT);
  await app.editor
    .getByText('#error')
    .first()
    .hover({ force: true, position: { x: 25, y: 8 } });
  await expect(page.locator('.monaco-hover').getByText(MARKUP).first()).toBeVisible();

  await page.keyboard.press('ControlOrMeta+P');
  await expect(page.getByRole('dialog')).toContainText(NAME);
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.insertText('id=made');
  await expect(page.getByText(`#error ${MARKUP}`).first()).toBeVisible();

  await page.keyboard.press('Alt+Enter');
  await expect(page.getByRole('region', { name: 'Command line' })).toContainText(`-DA=${MARKUP}`);
  await expect(page.locator('#broken')).toHaveCount(0);
});
