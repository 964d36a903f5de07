/**
 * Opening, quick-opening, searching and changing a folder of 50,000 files, beside one of 50.
 * Run "npm run build && npx tsx bench/folder.ts [small|flat|deep]...".
 */
import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Sandbox } from '../e2e/fixture';
import { printTable, type Row } from './measure';
import { measureInWindow, PATIENCE, stallsDuring } from './window';

const KEY_INTERVAL_MS = 110;
/** For what an action leaves to be done later. */
const SETTLE_MS = 1000;
const WORDS = ['blur', 'Reduce', 'scan', 'stencil', 'Histogram', 'solver', 'mesh'];
const EXTENSIONS = ['cu', 'cuh', 'cpp', 'h', 'txt'];

const nameOf = (number: number) => `${WORDS[number % 7]}_${number}.${EXTENSIONS[number % 5]}`;
/** Five levels of five folders. */
const deepFolder = (number: number) => [1, 2, 3, 4, 5].map((n) => `part${Math.floor(number / 5 ** n) % 5}/`).join('');

const folderOf = (count: number, parentOf: (number: number) => string) => async (sandbox: Sandbox) => {
  const files = Array.from({ length: count }, (_, number) => [
    parentOf(number) + nameOf(number),
    `// Part of a large tree.\nint value${number}x() { return ${number}; }\n`,
  ]);
  sandbox.write({ ...(Object.fromEntries(files) as Record<string, string>), '../first/note.txt': '' });
  const app = await sandbox.launch([sandbox.path('../first')]);
  const { page } = app;
  const rows: Row[] = [];
  const measure = async (action: string, work: () => Promise<unknown>) => {
    const stalls = await stallsDuring(app, () => work().then(() => delay(SETTLE_MS)));
    rows.push({ Action: action, ...stalls, 'Done in, ms': stalls['Done in, ms'] - SETTLE_MS });
  };
  const type = (text: string) => page.keyboard.type(text, { delay: KEY_INTERVAL_MS });
  const summary = (text: string) => page.locator('.search-summary', { hasText: text }).waitFor(PATIENCE);

  await app.chooseInFileDialogs(sandbox.folder);
  await measure('Open', async () => {
    await app.runCommand('Open Folder');
    await page
      .getByRole('treeitem', { name: /^(blur|part)/ })
      .first()
      .waitFor(PATIENCE);
  });
  await measure('Quick-open', async () => {
    await page.keyboard.press('ControlOrMeta+P');
    await type('stencil_45.cu');
    await page.getByRole('option').filter({ hasText: 'stencil_45.cu' }).first().waitFor(PATIENCE);
    await page.keyboard.press('Enter');
    await app.editor.getByText('value45x').waitFor(PATIENCE);
  });
  await measure('Trust', () => app.trust());
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await measure('Search, a match in every file', () => type('return').then(() => summary('results in')));
  await page.keyboard.press('ControlOrMeta+A');
  await measure('Search, one match', () => type('value45x').then(() => summary('1 result in')));
  await measure('Every file changes', async () => {
    await promisify(execFile)('find', [sandbox.folder, '-type', 'f', '-exec', 'touch', '{}', '+']);
    sandbox.write({ [parentOf(45) + nameOf(45)]: 'int changed;' });
    await app.editor.getByText('changed').waitFor(PATIENCE);
  });
  printTable(rows);
};

await measureInWindow({
  small: folderOf(50, () => ''),
  flat: folderOf(50_000, () => ''),
  deep: folderOf(50_000, deepFolder),
});
