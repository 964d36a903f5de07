import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { answer } from './editor-helpers';
import { replyTo } from './fault-helpers';
import { expect, test, type App } from './fixture';

/** The code of a request's failure, or "ok". */
async function outcomeOf(app: App, name: string, params?: unknown): Promise<string> {
  const reply = await replyTo(app, name, params);
  return reply.ok ? 'ok' : reply.failure.code;
}

test('the page has no Node, runs no foreign script and cannot be led away', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'int a;', 'page.html': '<p>away', 'script.js': 'window.ran = true' });
  const { page } = app;
  const fileUrl = (name: string) => pathToFileURL(sandbox.path(name)).href;

  await test.step('sandbox and isolation', async () => {
    const preferences = await app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([]);
    expect(await page.evaluate(() => Object.keys(window.warpbench))).toEqual(['request', 'requestPixels', 'onEvent']);
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  });

  await test.step('content security policy', async () => {
    await page.evaluate(async (scriptUrl) => {
      const blocked: string[] = [];
      Object.assign(window, { blocked });
      document.addEventListener('securitypolicyviolation', (event) =>
        blocked.push(`${event.effectiveDirective} ${event.blockedURI}`),
      );
      for (const source of [{ text: 'window.ran = true' }, { src: 'data:,window.ran=true' }, { src: scriptUrl }]) {
        document.head.append(Object.assign(document.createElement('script'), source));
      }
      // oxlint-disable-next-line typescript/no-implied-eval -- The policy must refuse this.
      setTimeout('window.ran = true');
      await fetch('data:,text').catch(() => {});
    }, fileUrl('script.js'));
    await expect
      .poll(() => page.evaluate(() => window.blocked))
      .toEqual(
        expect.arrayContaining([
          'script-src-elem inline',
          'script-src-elem data',
          'script-src eval',
          'connect-src data',
        ]),
      );
    expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  });

  await test.step('the app scheme serves only the page', async () => {
    const served = await app.electron.evaluate(
      ({ net }, names) =>
        Promise.all(
          names.map((name) =>
            net.fetch(`app://warpbench/${name}`).then(
              ({ ok }) => ok,
              () => false,
            ),
          ),
        ),
      ['main.js', '../main.cjs', '..%2fpreload.cjs', '..%2frenderer%2fmain.js'],
    );
    expect(served).toEqual([true, false, false, false]);
  });

  await test.step('no new window and no navigation', async () => {
    expect(await page.evaluate((url) => window.open(url), fileUrl('page.html'))).toBeNull();
    const wasPrevented = await app.electron.evaluate(({ BrowserWindow }) => {
      const contents = BrowserWindow.getAllWindows()[0].webContents;
      return new Promise((resolve) => {
        contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
        void contents.executeJavaScript('location.href = "app://warpbench/main.css"');
      });
    });
    expect(wasPrevented).toBe(true);
    expect(await outcomeOf(app, 'workspace.info')).toBe('ok');
    expect(app.electron.windows()).toHaveLength(1);
  });
});

test('requests are checked and stay in the folder, and links out of it need trust', async ({ sandbox }) => {
  sandbox.write({ '../private/secret.h': 'int secret;', 'a.cu': 'int a;' });
  const secret = sandbox.path('../private/secret.h');
  fs.symlinkSync(secret, sandbox.path('link.h'));
  let app = await sandbox.launch();

  const save = { text: 'x', format: { encoding: 'utf-8', bom: false, mixedLineEnds: true }, replaces: null };
  const refusals: [code: string, name: string, params: unknown][] = [
    ['bad-request', 'no.such.request', {}],
    ['bad-request', 'files.read', { path: 7 }],
    ['bad-request', 'window.edit', 'openDevTools'],
    ['outside-folder', 'files.read', { path: secret }],
    ['outside-folder', 'files.list', { path: '..' }],
    ['outside-folder', 'files.save', { ...save, path: secret }],
    ['outside-folder', 'files.save', { ...save, path: 'link.h' }],
    ['outside-folder', 'files.save', { ...save, path: 'a.cu', copyOf: secret }],
    ['outside-folder', 'files.create', { path: '../private/new.h', kind: 'file' }],
    ['outside-folder', 'files.rename', { path: 'a.cu', newPath: '../private/a.cu' }],
    ['outside-folder', 'files.delete', { path: secret, permanently: true }],
    ['outside-folder', 'files.delete', { path: sandbox.folder, permanently: true }],
    ['outside-folder', 'workspace.openRecent', { folder: sandbox.path('../private') }],
  ];
  for (const [code, name, params] of refusals) expect(await outcomeOf(app, name, params), name).toBe(code);
  expect(fs.readdirSync(sandbox.path('../private'))).toEqual(['secret.h']);
  expect(sandbox.read(secret)).toBe('int secret;');

  await expect(app.button('Restricted')).toBeVisible();
  await app.treeItem('link.h').click();
  await expect(app.page.getByText('This link leads out of the folder')).toBeVisible();
  await app.trust();
  await expect(app.editor).toHaveText('int secret;');
  expect(fs.readdirSync(sandbox.folder).sort()).toEqual(['a.cu', 'link.h']);

  await app.electron.close();
  app = await sandbox.launch();
  await app.button('Trusted').click();
  await answer(app, 'Stop trusting this folder?', 'Restrict Folder');
  await expect(app.button('Restricted')).toBeVisible();
  expect(await outcomeOf(app, 'files.read', { path: 'link.h' })).toBe('outside-folder');
});
