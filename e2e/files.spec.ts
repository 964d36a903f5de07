import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import iconv from 'iconv-lite';
import {
  answer,
  backupFiles,
  chooseFromMenu,
  editorTabs,
  enterName,
  notifications,
  prepend,
  showFile,
  waitForBackup,
} from './editor-helpers';
import { expect, test, type App, type Sandbox } from './fixture';

const CHINESE = '// 计算每个像素的颜色\r\nint a;\r\n';

const bytesOf = (sandbox: Sandbox, name: string) => fs.readFileSync(sandbox.path(name));

async function save(app: App, name: string): Promise<void> {
  await expect(app.tab(`${name}, unsaved`)).toBeVisible();
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.tab(name)).toBeVisible();
}

test('the explorer creates, renames and deletes', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'int a;\n' });
  const { page } = app;
  const name = "模糊 $x, 'y' #1.cu";

  await test.step('a bad name is explained and replaces nothing', async () => {
    await app.button('New File').click();
    for (const [typed, problem] of [
      ['a.cu', 'already exists'],
      ['../escape.cu', 'Enter a name such as'],
      ['a.cu/b.cu', 'already exists'],
      ['x'.repeat(300), 'too long'],
    ]) {
      await enterName(app, typed);
      await expect(page.getByRole('dialog').getByRole('alert')).toContainText(problem);
    }
    expect(sandbox.read('a.cu')).toBe('int a;\n');
  });

  await test.step('a new file opens, and its edits follow a rename of it and of its folder', async () => {
    await enterName(app, 'src/new.cu');
    await expect(app.tab('new.cu')).toBeVisible();
    await prepend(app, 'int moved;');
    await chooseFromMenu(app, 'new.cu', 'Rename');
    await enterName(app, name);
    await expect(app.treeItem(name)).toBeVisible();
    await chooseFromMenu(app, 'src', 'Rename');
    await enterName(app, 'a.cu');
    await expect(page.getByRole('dialog')).toContainText('a.cu already exists');
    await enterName(app, 'kernels');
    await expect(page.getByRole('dialog')).toBeHidden();
    await save(app, name);
    expect(sandbox.read(`kernels/${name}`)).toBe('int moved;');
    await expect.poll(() => backupFiles(sandbox)).toEqual([]);
  });

  await test.step("another program's files come and go", async () => {
    sandbox.write({ 'kernels/made.cu': 'int made;' });
    await expect(app.treeItem('made.cu')).toBeVisible();
    await showFile(app, 'made.cu');
    await page.keyboard.press('ControlOrMeta+W');
    fs.rmSync(sandbox.path('kernels/made.cu'));
    await expect(app.treeItem('made.cu')).toBeHidden();
  });

  await test.step('a deleted folder goes to the trash and its tabs close', async () => {
    await app.treeItem('kernels').click();
    await page.keyboard.press('Delete');
    await answer(app, 'Delete kernels?', 'Move to Trash');
    await expect(app.treeItem('kernels').or(page.getByRole('alertdialog'))).toHaveCount(0);
    await expect(editorTabs(app)).toHaveText(['a.cu']);
    expect(fs.readdirSync(sandbox.folder)).toEqual(['a.cu']);
    if (process.platform === 'linux') expect(sandbox.read(`../data/Trash/files/kernels/${name}`)).toBe('int moved;');
  });
});

test('saving changes only the bytes that were edited', async ({ sandbox }) => {
  const cases = [
    ['lf.cu', 'utf-8', false, '// é\nint a;  \n\tint b;', 'UTF-8LF'],
    ['bom.cu', 'utf-8', true, CHINESE, 'UTF-8 with BOMCRLF'],
    ['little.cu', 'utf-16le', true, CHINESE, 'UTF-16LECRLF'],
    ['big.cu', 'utf-16be', true, CHINESE, 'UTF-16BECRLF'],
    ['gbk.cu', 'gbk', false, CHINESE, 'GBKCRLF'],
    ['german.cu', 'windows-1252', false, '// Größe für das Bild\r\n', 'WINDOWS-1252CRLF'],
    ['mixed.cu', 'utf-8', false, 'int a;\r\nint b;\nint c;\rint d;\r\n', 'UTF-8Mixed'],
  ] as const;
  const app = await sandbox.launchWith(
    Object.fromEntries(cases.map(([name, encoding, addBOM, text]) => [name, iconv.encode(text, encoding, { addBOM })])),
  );
  for (const [name, encoding, addBOM, text, status] of cases) {
    await showFile(app, name);
    await expect(app.statusBar).toContainText(status);
    await prepend(app, 'é ');
    await save(app, name);
    expect(bytesOf(sandbox, name), name).toEqual(iconv.encode(`é ${text}`, encoding, { addBOM }));
  }

  await test.step('Save As keeps mixed line ends, until they are changed', async () => {
    await app.chooseInFileDialogs(sandbox.path('copy.cu'));
    await app.clickMenu('file.saveAs');
    await expect(app.tab('copy.cu')).toBeVisible();
    expect(sandbox.read('copy.cu')).toBe(sandbox.read('mixed.cu'));
    await app.button('Mixed').click();
    await app.pick('Linux');
    await save(app, 'copy.cu');
    expect(sandbox.read('copy.cu')).toBe('é int a;\nint b;\nint c;\nint d;\n');
  });

  await test.step('a character that the encoding cannot hold is never dropped', async () => {
    await showFile(app, 'gbk.cu');
    const before = bytesOf(sandbox, 'gbk.cu');
    await prepend(app, '😀');
    await app.page.keyboard.press('ControlOrMeta+S');
    await answer(app, 'GBK cannot hold "😀" on line 1', 'Cancel');
    expect(bytesOf(sandbox, 'gbk.cu')).toEqual(before);
    await app.page.keyboard.press('ControlOrMeta+S');
    await answer(app, 'Save gbk.cu as UTF-8?', 'Save as UTF-8');
    await expect(app.statusBar).toContainText('UTF-8 with BOM');
    expect(sandbox.read('gbk.cu')).toBe(`\uFEFF😀é ${CHINESE}`);
  });

  await test.step('a chosen encoding outlasts a change on disk', async () => {
    await showFile(app, 'german.cu');
    await app.runCommand('Reopen with Encoding');
    await app.pick('Cyrillic');
    await expect(app.editor).toContainText('GrцЯe');
    fs.appendFileSync(sandbox.path('german.cu'), 'int more;');
    await expect(app.editor).toContainText('int more;');
    await expect(app.editor).toContainText('GrцЯe');
  });
});

test('a change on disk reloads a clean file and asks about an edited one', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'one' });
  const banner = app.page.locator('.editor-group .banner');

  sandbox.write({ 'a.cu': 'two' });
  await expect(app.editor).toHaveText('two');
  await expect(app.tab('a.cu')).toBeVisible();

  await prepend(app, 'my ');
  await expect(app.tab('a.cu, unsaved')).toBeVisible();
  sandbox.write({ 'a.cu': 'three' });
  await expect(banner).toContainText('a.cu has changed on disk');
  await expect(app.editor).toHaveText('my two');
  await app.page.keyboard.press('ControlOrMeta+S');
  await answer(app, 'a.cu has changed on disk', 'Cancel');
  expect(sandbox.read('a.cu')).toBe('three');

  await app.button('Reload from Disk').click();
  await expect(app.editor).toHaveText('three');
  await app.page.keyboard.press('ControlOrMeta+Z');
  await expect(app.editor).toHaveText('my two');

  sandbox.write({ 'a.cu': 'four' });
  await app.button('Keep My Edits').click();
  await expect(banner).toBeHidden();
  await save(app, 'a.cu');
  expect(sandbox.read('a.cu')).toBe('my two');

  fs.rmSync(sandbox.path('a.cu'));
  await app.button('Save to Restore It').click();
  await expect(banner).toBeHidden();
  expect(sandbox.read('a.cu')).toBe('my two');
});

test('binary, oversized and read-only files say what they are', async ({ sandbox }) => {
  sandbox.write({
    'a.out': Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, ...Array(60).fill(0), 0xff]),
    'huge.txt': '',
  });
  fs.truncateSync(sandbox.path('huge.txt'), 65 * 1024 * 1024);
  fs.writeFileSync(sandbox.path('locked.cu'), 'int a;', { mode: 0o444 });
  const app = await sandbox.launch();
  const group = app.page.locator('.editor-group');

  await app.treeItem('a.out').click();
  await expect(group).toContainText('This is a binary file');
  await app.treeItem('huge.txt').click();
  await expect(group).toContainText('limited to 64 MiB');

  await showFile(app, 'locked.cu');
  await expect(group).toContainText('locked.cu is read-only');
  await app.page.keyboard.type('x');
  await app.chooseInFileDialogs(sandbox.path('copy.cu'));
  await app.button('Save a Copy…').click();
  await expect(app.tab('copy.cu')).toBeVisible();
  await expect(app.editor).toHaveText('int a;');
  await prepend(app, 'const ');
  await save(app, 'copy.cu');
  expect([sandbox.read('locked.cu'), sandbox.read('copy.cu')]).toEqual(['int a;', 'const int a;']);
});

test('edits survive kill -9, and stored files that cannot be read are kept', async ({ sandbox }) => {
  let app = await sandbox.launchWith({ 'gbk.cu': iconv.encode(CHINESE, 'gbk'), 'b.cu': 'old' });
  await prepend(app, '// 未保存 ');
  await showFile(app, 'b.cu');
  await prepend(app, 'edited ');
  await waitForBackup(sandbox, '未保存');
  await waitForBackup(sandbox, 'edited old');
  await app.kill();

  const newer = path.join(path.dirname(backupFiles(sandbox)[0]), 'newer.json');
  sandbox.write({ 'b.cu': 'changed meanwhile', [newer]: '{"formatVersion":99}', '../config/state.json': '{"the' });
  app = await sandbox.launch();
  await expect(notifications(app)).toContainText([/Your settings .* damaged/, /Unsaved edits .* newer version/]);

  await app.tab('b.cu, unsaved').click();
  await expect(app.editor).toHaveText('edited old');
  await app.page.keyboard.press('ControlOrMeta+S');
  await answer(app, 'b.cu has changed on disk', 'Overwrite');
  await app.tab('gbk.cu, unsaved').click();
  await save(app, 'gbk.cu');
  expect(bytesOf(sandbox, 'gbk.cu')).toEqual(iconv.encode(`// 未保存 ${CHINESE}`, 'gbk'));
  await expect.poll(() => backupFiles(sandbox)).toEqual([newer]);
  expect(sandbox.read('b.cu')).toBe('edited old');
  const kept = fs.readdirSync(sandbox.config).filter((name) => name.startsWith('state.json.unreadable'));
  expect(kept.map((name) => sandbox.read(`../config/${name}`))).toEqual(['{"the']);
});

test('a second start hands over its paths, and a failed save or backup loses nothing', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'int a;', 'src/b.cu': 'int b;' });
  const { executablePath, args, cwd, env } = sandbox.command([sandbox.path('src/b.cu'), 'missing.cu']);
  await promisify(execFile)(executablePath, args, { cwd, env });
  await expect(app.editor).toHaveText('int b;');
  await expect(notifications(app)).toContainText([/Cannot open .*missing\.cu/]);
  expect(app.electron.windows()).toHaveLength(1);

  await prepend(app, 'const ');
  await waitForBackup(sandbox, 'const int b;');
  for (const folder of [path.dirname(backupFiles(sandbox)[0]), sandbox.path('src')]) {
    fs.rmSync(folder, { recursive: true });
    fs.writeFileSync(folder, 'in the way');
  }
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(notifications(app)).toContainText(['b.cu was not saved']);
  await app.clickMenu('window.quit');
  await answer(app, 'Unsaved edits could not be backed up', 'Cancel');
  fs.rmSync(sandbox.path('src'));
  await save(app, 'b.cu');
  expect(sandbox.read('src/b.cu')).toBe('const int b;');
});

test("the explorer's buttons hide none of the sidebar's tabs", async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': '' });
  await expect(app.button('Collapse Folders')).toBeVisible();
  await expect(app.tab('Outline')).toBeInViewport({ ratio: 1 });
});
