import axe from 'axe-core';
import { hasNvcc } from '../testing/tools';
import { expect, test, type App, type Sandbox } from './fixture';
import { takeGpuTour, takeTour } from './tour';

/** The faults that Monaco writes into its own menus and lists, by the class of the element. Any other counts. */
const MONACO_FAULTS: Record<string, string[]> = {
  'monaco-list-row': ['aria-allowed-attr', 'label-content-name-mismatch'],
  'action-menu-item': ['aria-allowed-attr', 'aria-required-parent'],
  'actions-container': ['aria-required-children'],
};
const isMonacos = (rule: string, html: string) =>
  MONACO_FAULTS[/^<\w+ class="([\w-]+)/.exec(html)?.[1] ?? '']?.includes(rule);

async function findings({ page }: App, options: axe.RunOptions): Promise<string[]> {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const violations = await page.evaluate(async (chosen) => {
    // What is fading in would be judged by its passing colour. A spinner or a caret never ends.
    for (const animation of document.getAnimations())
      if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
    const inPage = (globalThis as unknown as { axe: typeof axe }).axe;
    return (await inPage.run({ ...chosen, resultTypes: ['violations'] })).violations;
  }, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ impact, html }) => (impact === 'serious' || impact === 'critical') && !isMonacos(id, html))
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
}

async function findingsOn(tour: typeof takeTour, sandbox: Sandbox): Promise<string[]> {
  const found = new Map<string, string>();
  const themes: ('light' | 'dark')[] = ['light', 'dark'];
  await tour(sandbox, async (app, view) => {
    for (const theme of themes) {
      await app.electron.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
      await expect(app.page.locator('html')).toHaveAttribute('data-theme', theme);
      // Only colours differ between the themes.
      const options = theme === themes[0] ? {} : { runOnly: ['color-contrast', 'link-in-text-block'] };
      for (const finding of await findings(app, options))
        if (!found.has(finding)) found.set(finding, `${view}, ${theme}`);
    }
    themes.reverse();
  });
  return [...found].map(([finding, where]) => `${where}: ${finding}`);
}

test('axe finds nothing serious in any view or dialog, light or dark', async ({ sandbox }) => {
  test.slow();
  expect(await findingsOn(takeTour, sandbox)).toEqual([]);
});

test('axe finds nothing serious in the views of a GPU', async ({ sandbox }) => {
  test.skip(!hasNvcc || process.platform !== 'linux', 'Needs nvcc and a POSIX shell');
  expect(await findingsOn(takeGpuTour, sandbox)).toEqual([]);
});
