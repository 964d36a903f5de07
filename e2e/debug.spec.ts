import fs from 'node:fs';
import path from 'node:path';
import { hasProgram } from '../testing/tools';
import { BUILD_WAIT, expect, processesWith, test, type App } from './fixture';

test.skip(!hasProgram('gdb'), 'needs gdb');

const SUM = fs.readFileSync(path.join(import.meta.dirname, '../fixtures/debug/sum.cu'), 'utf8');

const ASKS = `#include <stdio.h>
#include <warpbench.h>
int main() {
  int number = 0;
  printf("Number? ");
  scanf("%d", &number);
  float values[4] = {1, 2, 3, float(number)};
  warpbench::show(values, 2, 2);
  printf("Twice that is %d\\n", 2 * number);
}
`;

const variable = ({ page }: App, text: string) => page.getByRole('treeitem', { name: text, exact: true });
const callStack = ({ page }: App) => page.getByRole('listbox', { name: 'Call stack' });
const breakpointList = ({ page }: App) => page.getByRole('listbox', { name: 'Breakpoints' });

test('stops in one thread of a kernel, shows its values, and steps it past a barrier', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'paused-sum.cu': SUM });
  const { page } = app;
  await app.trust();
  await app.select('Device', 'CPU');
  await app.openFile('paused-sum.cu:19');
  await app.runCommand('Stop in Block and Thread');
  await page.getByLabel('Block', { exact: true }).fill('2');
  await page.getByLabel('Thread', { exact: true }).fill('35');
  await page.keyboard.press('Enter');
  await page.keyboard.press('F5');

  await expect(variable(app, 'threadIdx = {x = 35, y = 0, z = 0}')).toBeVisible(BUILD_WAIT);
  await expect(variable(app, 'own = 326')).toBeVisible();
  await expect(callStack(app)).toHaveText('sumpaused-sum.cu:19');
  for (const line of [20, 21, 22]) {
    await page.keyboard.press('F10');
    await expect(callStack(app)).toHaveText(`sumpaused-sum.cu:${line}`);
  }
  await expect(variable(app, 'other = 312')).toBeVisible();
  await expect(page.getByRole('status', { name: 'Position' })).toHaveText('Block (2, 0, 0), thread (35, 0, 0)');

  await page.getByLabel('Add a watch').fill('cache[63] + 1');
  await page.keyboard.press('Enter');
  await expect(variable(app, 'cache[63] + 1 = 383')).toBeVisible();
  await page.getByRole('treeitem', { name: /^scale = / }).click();
  await expect(variable(app, 'factor = 2')).toBeVisible();

  await page.getByRole('treeitem', { name: /^input = / }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'View as Image…' }).click();
  await expect(page.getByLabel('Width')).toHaveValue('256');
  await page.getByLabel('Width').fill('16');
  await page.getByLabel('Height').fill('16');
  await page.keyboard.press('Enter');
  await expect(page.locator('#sidePane')).toContainText('16 × 16');

  await app.tab('Debug Console').click();
  await page.getByLabel('gdb command').fill('print own = 5');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('= 5');
  await expect(variable(app, 'own = 5')).toBeVisible();

  await app.openFile('paused-sum.cu:23:17');
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.press('ControlOrMeta+I');
  await expect(page.locator('.monaco-hover').filter({ hasText: 'other = 312' })).toBeVisible();

  expect(processesWith('bin/paused-sum')).not.toEqual([]);
  await page.keyboard.press('Shift+F5');
  await expect(app.button('Start Debugging')).toBeVisible();
  await expect.poll(() => [...processesWith('bin/paused-sum'), ...processesWith('/records')]).toEqual([]);
});

test('a breakpoint follows edits and a restart, and the program keeps its terminal and viewer', async ({ sandbox }) => {
  let app = await sandbox.launchWith({ 'paused-asks.cu': ASKS });
  await app.trust();
  await app.openFile('paused-asks.cu:9');
  await app.page.keyboard.press('F9');
  await app.page.keyboard.press('ControlOrMeta+Home');
  await app.page.keyboard.insertText('// Asks for a number.\n');
  await app.page.keyboard.press('ControlOrMeta+S');
  await expect(app.tab('paused-asks.cu')).toBeVisible();
  await app.electron.close();

  app = await sandbox.launch();
  await app.select('Device', 'CPU');
  await app.page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(breakpointList(app)).toHaveText('paused-asks.cu:10');
  await app.page.keyboard.press('F5');
  await expect(app.terminal('program')).toContainText('Number?', BUILD_WAIT);
  await app.terminal('program').click({ force: true });
  await app.page.keyboard.type('21\n');
  await expect(variable(app, 'number = 21')).toBeVisible();
  await expect(app.page.locator('#sidePane')).toContainText('2 × 2');
  await app.page.keyboard.press('F5');
  await expect(app.terminal('program')).toContainText(/^Number\? 21\s*Twice that is 42\s*The program finished\./);

  await app.openFile('paused-asks.cu:1');
  await app.page.keyboard.insertText('// Edited.\n');
  await app.page.keyboard.press('F5');
  await expect(app.statusBar).toContainText('Debugging', BUILD_WAIT);
  expect(fs.readFileSync(sandbox.path('paused-asks.cu'), 'utf8')).toMatch(/^\/\/ Edited/);
  await expect.poll(() => processesWith('bin/paused-asks')).not.toEqual([]);
  await app.electron.close();
  await expect.poll(() => processesWith('bin/paused-asks')).toEqual([]);
});

const COUNTS = `int main() {
  int total = 1;
  total += 10;
  total += 100;
  total += 1000;
  return total;
}
`;

test('lines stay true through edits made while paused, and values can be set', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'paused-counts.cu': COUNTS.replaceAll('\n', '\r\n') });
  const { page } = app;
  await app.trust();
  await app.select('Device', 'CPU');
  await app.openFile('paused-counts.cu:2');
  await page.keyboard.press('F9');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await app.openFile('paused-counts.cu:1');
  await page.keyboard.press('Enter');
  await expect(breakpointList(app)).toHaveText('paused-counts.cu:3');
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(breakpointList(app)).toHaveText('paused-counts.cu:2');

  await page.keyboard.press('F5');
  await expect(variable(app, 'total = <not set yet>')).toBeVisible(BUILD_WAIT);
  await app.openFile('paused-counts.cu:1');
  await page.keyboard.insertText('// One.\n// Two.\n');
  await page.keyboard.press('ControlOrMeta+S');
  await expect(callStack(app)).toHaveText('mainpaused-counts.cu:4');
  await page.keyboard.press('F10');
  await expect(variable(app, 'total = 1')).toBeVisible();
  await expect(callStack(app)).toHaveText('mainpaused-counts.cu:5');
  await expect(app.statusBar).toContainText('Ln 5,');

  for (const line of [1, 7]) {
    await app.openFile(`paused-counts.cu:${line}`);
    await page.keyboard.press('F9');
  }
  await expect(breakpointList(app)).toContainText('paused-counts.cu:1This line was added after the build.');
  await page.keyboard.press('F5');
  await expect(variable(app, 'total = 111')).toBeVisible();
  await expect(callStack(app)).toHaveText('mainpaused-counts.cu:7');

  await variable(app, 'total = 111').click();
  await page.keyboard.press('F2');
  await page.getByRole('dialog').getByLabel('total').fill('typo');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('No symbol "typo"');
  await page.getByRole('dialog').getByLabel('total').fill('-1000');
  await page.keyboard.press('Enter');
  await expect(variable(app, 'total = -1000')).toBeVisible();
  await page.getByLabel('Add a watch').fill('total++');
  await page.keyboard.press('Enter');
  await page.getByRole('treeitem', { name: /^total\+\+ = A watch must not change/ }).click();
  await page.keyboard.press('F2');
  await page.getByLabel('Expression', { exact: true }).fill('total + 1');
  await page.keyboard.press('Enter');
  await expect(variable(app, 'total + 1 = -999')).toBeVisible();
  await page.keyboard.press('F5');
  await expect(app.terminal('program')).toContainText('The program finished.');

  await app.runCommand('Remove All Breakpoints');
  await app.openFile('paused-counts.cu:6');
  await page.keyboard.press('Alt+F9');
  await page.getByLabel('Condition').fill('total = 11');
  await page.keyboard.press('Enter');
  await page.keyboard.press('F5');
  await expect(page.getByText(/paused-counts.cu:6 could not stop.*Write == to compare/)).toBeVisible(BUILD_WAIT);

  await page.keyboard.press('ControlOrMeta+F10');
  await expect(app.statusBar).toContainText('Paused', BUILD_WAIT);
  await expect(page.getByText('ended unexpectedly')).toBeHidden();
  await app.tab('Debug Console').click();
  await page.getByLabel('gdb command').fill('shell kill -9 $PPID');
  await page.keyboard.press('Enter');
  await expect(page.getByText('The debugger ended unexpectedly')).toBeVisible();
  await expect.poll(() => processesWith('bin/paused-counts')).toEqual([]);
});

test("the panel's tabs scroll when they do not fit", async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'paused-counts.cu': COUNTS });
  await app.page.addStyleTag({ content: '.dock.panel { max-width: 300px }' });
  const tabs = app.page.getByRole('tablist', { name: 'Panel' }).getByRole('tab');
  await expect(tabs.last()).not.toBeInViewport();
  await tabs.first().hover();
  await app.page.mouse.wheel(0, 2000);
  await expect(tabs.last()).toBeInViewport({ ratio: 0.9 });
  await app.runCommand('Show Problems');
  await expect(tabs.filter({ hasText: 'Problems' })).toBeInViewport({ ratio: 0.9 });
});
