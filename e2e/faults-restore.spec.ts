import fs from 'node:fs';
import iconv from 'iconv-lite';
import { answer, chooseFromMenu, enterName, prepend, showFile, waitForBackup } from './editor-helpers';
import { expect, test } from './fixture';

test('edits come back after a crash, whatever has become of their files', async ({ sandbox }) => {
  const GBK = '// 张三 李四\r\nint a;\n';
  const files = {
    'changed.cu': 'int a;',
    'gone.cu': 'int a;',
    'binary.cu': 'int a;',
    'gbk.cu': iconv.encode(GBK, 'gbk'),
  };
  const edit = (name: string) => `/* 😀 ${name} */`;
  let app = await sandbox.launchWith(files);
  for (const name of Object.keys(files)) {
    await showFile(app, name);
    await prepend(app, edit(name));
    await waitForBackup(sandbox, edit(name));
  }
  await app.kill();
  sandbox.write({ 'changed.cu': 'int theirs;', 'binary.cu': Uint8Array.of(0, 1, 2, 0, 0, 0, 255, 3) });
  fs.rmSync(sandbox.path('gone.cu'));

  app = await sandbox.launch();
  async function save(name: string) {
    await app.tab(`${name}, unsaved`).click();
    await expect(app.editor).toContainText(edit(name));
    await app.clickMenu('file.save');
  }
  await save('gbk.cu');
  await answer(app, 'GBK cannot hold "😀" on line 1', 'Save as UTF-8');
  await expect.poll(() => sandbox.read('gbk.cu')).toBe(`\uFEFF${edit('gbk.cu')}${GBK}`);

  await chooseFromMenu(app, 'gbk.cu', 'Rename');
  await enterName(app, 'gone.cu');
  await expect(app.page.getByRole('dialog')).toContainText('gone.cu has unsaved edits');
  await app.page.keyboard.press('Escape');
  await save('gone.cu');
  await expect(app.tab('gone.cu')).toBeVisible();
  await save('binary.cu');
  await answer(app, 'has changed on disk', 'Overwrite');
  for (const name of ['gone.cu', 'binary.cu']) await expect.poll(() => sandbox.read(name)).toBe(`${edit(name)}int a;`);

  await save('changed.cu');
  await answer(app, 'has changed on disk', 'Reload from Disk');
  await expect(app.editor).toHaveText('int theirs;');
  await app.editor.click();
  await app.page.keyboard.press('ControlOrMeta+Z');
  await expect(app.editor).toContainText(edit('changed.cu'));
});
