import { expect, test } from './fixture';

test('quick open and search get to the end of a long listing', async ({ sandbox }) => {
  const names = Array.from({ length: 6000 }, (_, number) => `${number}.txt`);
  sandbox.write(Object.fromEntries(names.map((name, number) => [name, number % 2 ? `odd ${name}` : name])));
  const app = await sandbox.launch();
  await app.openFile('5999.txt');
  await expect(app.editor).toContainText('odd 5999.txt');
  await app.page.keyboard.press('ControlOrMeta+Shift+F');
  await app.page.getByLabel('Search in folder').fill('odd');
  await expect(app.page.locator('.search-summary')).toContainText(/3,?000 results in 3,?000 files/);
});
