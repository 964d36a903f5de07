import { hasProgram } from '../testing/tools';
import { BUILD_WAIT, expect, test, type App } from './fixture';
import { PAINTS } from './tour';

const PANES = ['.toolbar', '.dock.sidebar', '.editor-group', '#sidePane', '.dock.panel', '.status-bar'];
const MAX_STOPS = 200;

const focused = ({ page }: App) => page.locator(':focus');
const expectFocusIn = ({ page }: App, selector: string) =>
  expect(page.locator(`${selector}:focus-within`)).toHaveCount(1);

async function press({ page }: App, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Tabs until the focus is back where it began. Only the editor and a program's terminal may keep Tab. */
async function walkRound(app: App): Promise<void> {
  const seen = await app.page.evaluateHandle(() => new Set<Element>());
  const panes = new Set<string | undefined>();
  for (let step = 0; step < MAX_STOPS; step++) {
    const stop = await app.page.evaluate(
      ([before, selectors]) => {
        const element = document.activeElement ?? document.body;
        const { outlineStyle, boxShadow } = getComputedStyle(element);
        const isNew = !before.has(element);
        before.add(element);
        return {
          isNew,
          html: element.outerHTML.slice(0, 200),
          pane: selectors.find((selector) => element.closest(selector)),
          keepsTab: element.matches('.inputarea, .xterm:not([data-terminal=build] *) textarea'),
          isMarked: outlineStyle !== 'none' || boxShadow !== 'none' || element.matches('body, textarea, .text-input'),
        };
      },
      [seen, PANES] as const,
    );
    // A status item may go away under the focus, which then falls back on a stop that was seen.
    if (!stop.isNew && PANES.every((pane) => panes.has(pane))) return;
    expect(stop.isMarked, `visible focus on ${stop.html}`).toBe(true);
    panes.add(stop.pane);
    await press(app, stop.keepsTab ? 'F6' : 'Tab');
  }
  throw new Error(`Tab does not go round. It reached only ${[...panes].join(', ')}.`);
}

test('the window can be used without a mouse', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'main.cu': PAINTS });
  const { page } = app;

  await test.step('a banner, a list and a dialog', async () => {
    await press(app, 'Shift+F6', 'Shift+F6');
    await expect(app.button('Trust Folder')).toBeFocused();
    await press(app, 'Enter');
    await expect(app.button('Trusted')).toBeVisible();
    await expectFocusIn(app, '.monaco-editor');
    await app.runCommand('Choose Device');
    await app.pick('CPU');
    await press(app, 'ControlOrMeta+Shift+E', 'Home', 'Shift+F10');
    await expect(page.getByRole('menu')).toBeVisible();
    await page.keyboard.type('Ren');
    await press(app, 'Enter');
    await expect(focused(app)).toHaveValue('main.cu');
    await press(app, 'Tab', 'Tab', 'Tab');
    await expect(focused(app)).toHaveValue('main.cu');
    await press(app, 'Escape');
    await expect(page.getByRole('tree', { name: 'Files' })).toBeFocused();
  });

  await test.step('a splitter', async () => {
    await press(app, 'Tab');
    await expect(page.getByRole('separator', { name: 'Resize the sidebar' })).toBeFocused();
    const width = async () => (await page.locator('.dock.sidebar').boundingBox())?.width ?? 0;
    const before = await width();
    await press(app, 'ArrowRight');
    await expect.poll(width).toBeGreaterThan(before);
  });

  await test.step('F6 goes round the panes, and out of the editor and a shell', async () => {
    await app.runToEnd();
    await press(app, 'Control+`');
    await expectFocusIn(app, '[data-terminal=shell]');
    await press(app, 'Shift+F10');
    await expect(page.getByRole('menuitem', { name: 'Paste' })).toBeVisible();
    await press(app, 'Escape');
    for (const pane of ['.status-bar', ...PANES]) {
      await press(app, 'F6');
      await expectFocusIn(app, pane);
    }
    await walkRound(app);
  });

  await test.step('the viewer reads out pixels', async () => {
    await app.openFile('main.cu');
    await press(app, 'F6', 'Shift+ArrowRight');
    const readout = page.getByLabel('Pixel', { exact: true });
    await expect(readout).toHaveText(/^\([78], [78]\) = /);
    await press(app, ...Array<string>(9).fill('Shift+ArrowLeft'), ...Array<string>(9).fill('Shift+ArrowUp'));
    await press(app, 'Shift+ArrowDown', 'Shift+ArrowRight');
    await expect(readout).toHaveText('(1, 1) = 17');
  });

  await test.step('the timeline, and the menu of a problem', async () => {
    await app.runCommand('Trace');
    await expect(page.getByRole('application', { name: 'Timeline' })).toBeVisible(BUILD_WAIT);
    await app.runCommand('Show Timeline');
    await expect(page.getByRole('application', { name: 'Timeline' })).toBeFocused();
    await press(app, 'Home');
    await expect(page.getByRole('region', { name: 'Selected event' })).toContainText(/^cudaMalloc/);
    await walkRound(app);
    await press(app, 'ControlOrMeta+Shift+M', 'Home', 'Shift+F10');
    await expect(page.getByRole('menuitem', { name: 'Copy All' })).toBeVisible();
    await press(app, 'Escape');
  });

  await test.step('the focus follows a view that is shown, and leaves one that is hidden', async () => {
    await app.runCommand('Show Occupancy');
    await expectFocusIn(app, '.occupancy');
    await app.runCommand('Toggle Panel');
    await expectFocusIn(app, '.editor-group');
  });

  await test.step('the links above a kernel', async () => {
    await app.openFile('main.cu:3');
    await app.runCommand('Choose from the Links');
    await expect(page.getByRole('option', { name: /Run in Lab/ })).toBeVisible();
    await press(app, 'Escape');
  });

  if (!hasProgram('gdb')) return;
  await test.step('the debugger', async () => {
    await app.openFile('main.cu:5');
    await press(app, 'F9', 'F5');
    await expect(page.getByRole('treeitem', { name: 'width = 16' })).toBeVisible(BUILD_WAIT);
    await walkRound(app);
    const stepOver = page.getByRole('button', { name: /^Step Over/ });
    await stepOver.press('Enter');
    await expect(app.statusBar).toContainText('Ln 6,');
    await expect(stepOver).toBeFocused();
    await app.button('Stop').press('Enter');
    await expect(app.button('Stop')).toBeDisabled();
    await expect(app.button('Stop')).toBeFocused();
  });
});
