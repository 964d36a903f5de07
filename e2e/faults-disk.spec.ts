import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { hasMountNamespaces, mountSmallDisk } from '../testing/small-disk';
import { notifications, prepend, waitForBackup } from './editor-helpers';
import { ask, replyTo } from './fault-helpers';
import { App, expect, test } from './fixture';

const SELECTION = { configuration: 'Release', device: 'cpu', run: false, rebuild: false };
const SHEET = '{ "defines": ["A=1"] }';
const EDIT = { configuration: null, edit: { keyPath: ['defines'], value: ['A=2'] } };

test('a full or read-only disk leaves files and edits as they were, and says why', async ({ sandbox }) => {
  test.skip(!hasMountNamespaces, 'needs user namespaces');
  const disk = await mountSmallDisk(sandbox.folder, 1);
  const contents = () =>
    Object.fromEntries(
      fs
        .readdirSync(disk.outside('.'))
        .filter((name) => name !== '.filler')
        .map((name) => [name, fs.readFileSync(disk.outside(name), 'utf8')]),
    );
  const original = { 'a.cu': 'int a;', 'warpbench.json': SHEET };
  for (const [name, text] of Object.entries(original)) fs.writeFileSync(disk.outside(name), text);
  sandbox.startThrough(disk.enter);
  const app = await sandbox.launch([sandbox.path('a.cu')]);
  const comment = `// ${'long '.repeat(2000)}\n`;
  await prepend(app, comment);
  const editSheet = () => replyTo(app, 'properties.edit', { folder: sandbox.folder, ...EDIT });

  // With one page free, the write begins well.
  for (const freeBytes of [4096, 0]) {
    disk.fill(freeBytes);
    await app.page.keyboard.press('ControlOrMeta+S');
    await expect(notifications(app)).toContainText([/a\.cu was not saved.*The disk is full/]);
    await app.button('Dismiss').click();
    expect(contents()).toEqual(original);
  }
  expect(await editSheet()).toMatchObject({
    failure: { code: 'disk-full', details: { file: sandbox.path('warpbench.json') } },
  });
  disk.free();

  await disk.setReadOnly(true);
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.page.getByText(/read-only/).first()).toBeVisible();
  expect(await editSheet()).toMatchObject({ failure: { message: expect.stringContaining('read-only') } });
  expect(contents()).toEqual(original);
  await waitForBackup(sandbox, 'long long');

  await disk.setReadOnly(false);
  await app.page.keyboard.press('Escape');
  await app.clickMenu('file.save');
  await expect.poll(contents).toEqual({ ...original, 'a.cu': `${comment}int a;` });
  disk.unmount();
});

test('with no room for backups, the last good one is kept and the user is told', async ({ sandbox }) => {
  test.skip(!hasMountNamespaces, 'needs user namespaces');
  const disk = await mountSmallDisk(`${sandbox.config}/workspaces`, 1);
  sandbox.startThrough(disk.enter);
  let app = await sandbox.launchWith({ 'a.cu': 'int a;' });
  await prepend(app, 'const ');
  const names = () => fs.readdirSync(disk.outside('.'), { recursive: true }).join();
  await expect.poll(names).toMatch(/backups\/\w+\.json/);
  disk.fill();
  await prepend(app, 'static ');
  await expect(notifications(app).first()).toContainText(/not being backed up.*The disk is full/);
  await app.kill();
  app = await sandbox.launch([sandbox.path('a.cu')]);
  await expect(app.editor).toHaveText('const int a;');
  await app.kill();
  disk.unmount();
});

test('a folder that is deleted while open comes back from its tabs, and is watched again', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'main.cpp': 'int main() {}' });
  await prepend(app, '/* mine */ ');
  await app.trust();
  fs.rmSync(sandbox.folder, { recursive: true });
  await expect(app.button('Save to Restore It')).toBeVisible();
  await expect(app.treeItem('main.cpp')).toBeHidden();
  for (const [name, params] of Object.entries({
    'build.start': SELECTION,
    'terminal.runShell': undefined,
    'search.text': { id: 1, query: { text: 'a', matchCase: false, wholeWord: false, regex: false } },
  })) {
    expect.soft(await replyTo(app, name, params), name).toMatchObject({ failure: { code: 'not-found' } });
  }

  await app.button('Save to Restore It').click();
  await expect(app.treeItem('main.cpp')).toBeVisible();
  expect(sandbox.read('main.cpp')).toBe('/* mine */ int main() {}');
  sandbox.write({ 'new.h': '' });
  await expect(app.treeItem('new.h')).toBeVisible();
  expect(await ask(app, 'build.start', SELECTION)).toMatchObject({ ok: true });
});

test('two windows on one project build at once, and neither overwrites the other unasked', async ({ sandbox }) => {
  sandbox.write({ 'main.cpp': 'int main() { return A; }', 'warpbench.json': SHEET });
  const first = await sandbox.launch([sandbox.path('main.cpp')]);
  // The same folder would only bring its window forward, but its parent gets another.
  const opened = first.electron.waitForEvent('window');
  const { executablePath, args, cwd, env } = sandbox.command([sandbox.root]);
  await promisify(execFile)(executablePath, args, { cwd, env });
  const second = new App(first.electron, await opened);
  await second.treeItem(path.basename(sandbox.folder)).click();
  await second.treeItem('main.cpp').click();
  const apps = [first, second];
  const built = await Promise.all(
    apps.map(async (app) => {
      await ask(app, 'workspace.setTrust', { trusted: true });
      return ask(app, 'build.start', { ...SELECTION, activeFile: sandbox.path('main.cpp') });
    }),
  );
  expect(built).toMatchObject([{ ok: true }, { ok: true }]);

  const values = Array.from({ length: 10 }, (_, index) => `D${index}`);
  await Promise.all(
    values.map((name, index) =>
      ask(apps[index % 2], 'properties.edit', {
        folder: sandbox.folder,
        configuration: null,
        edit: { keyPath: ['launches', name], value: { block: [1] } },
      }),
    ),
  );
  expect(Object.keys(JSON.parse(sandbox.read('warpbench.json')).launches).sort()).toEqual(values);

  for (const [index, app] of apps.entries()) {
    await app.editor.click();
    await prepend(app, `/* ${index} */ `);
  }
  await first.page.keyboard.press('ControlOrMeta+S');
  await expect(second.page.getByText('main.cpp has changed on disk')).toBeVisible();
  await second.page.keyboard.press('ControlOrMeta+S');
  await expect(second.page.getByRole('alertdialog')).toContainText('has changed on disk');
  expect(sandbox.read('main.cpp')).toBe('/* 0 */ int main() { return A; }');
  await expect(second.editor).toContainText('/* 1 */');
});
