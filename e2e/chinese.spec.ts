import { BUILD_WAIT, expect, test, type App } from './fixture';
import { CHINESE_SYSTEM } from './tour';

const menuTitles = (app: App) =>
  app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.map(({ label }) => label));

test('a Chinese system gets Chinese menus, editor and explanations, until English is chosen', async ({ sandbox }) => {
  sandbox.write({ 'main.cu': '#include <missing.h>\nint main() {}\n' });
  let app = await sandbox.launch([sandbox.path('main.cu')], CHINESE_SYSTEM);
  const { page } = app;
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect.poll(() => menuTitles(app)).toContain('文件(&F)');

  await app.openFile('main.cu');
  await page.keyboard.press('ControlOrMeta+F');
  await expect(page.locator('.find-widget').getByPlaceholder('查找')).toBeFocused();
  await page.keyboard.press('Escape');

  await app.button('信任文件夹').click();
  await app.runCommand('全部重新生成');
  await expect(app.statusBar).toContainText('生成失败', BUILD_WAIT);
  await expect(app.terminal('build')).toContainText(/没有 missing\.h。.*包含目录/);
  await app.runCommand('Show Problems');
  await expect(page.getByRole('complementary', { name: '详细信息' })).toContainText(/没有 missing\.h。.*包含目录/);

  await test.step("Escape among an input method's candidates keeps what a property's field holds", async () => {
    await app.runCommand('Project Properties');
    await page.getByRole('option', { name: '常规' }).click();
    const name = page.getByRole('textbox', { name: '名称' });
    await name.fill('分形');
    await name.dispatchEvent('keydown', { key: 'Escape', isComposing: true });
    await expect(name).toHaveValue('分形');
  });

  await app.runCommand('Display Language');
  await app.pick('English');
  const closed = app.electron.waitForEvent('close');
  await app.button('立即退出').click({ noWaitAfter: true });
  await closed;
  app = await sandbox.launch([], CHINESE_SYSTEM);
  await expect(app.tab('Explorer')).toBeVisible();
  await expect(app.page.locator('html')).toHaveAttribute('lang', 'en');
  await expect.poll(() => menuTitles(app)).toContain('&File');
});
