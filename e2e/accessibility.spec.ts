import axe from 'axe-core';
import { expect, test, type App } from './fixture';
import { takeTour } from './tour';

/** Monaco writes faulty roles and names on the rows of its own menus and lists. Their colours are ours, and count. */
const isMonacos = (rule: string, html: string) =>
  rule !== 'color-contrast' && /^<\w+ class="(monaco-list-row|action-menu-item|actions-container)\b/.test(html);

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

test('axe finds nothing serious in any view or dialog, light or dark', async ({ sandbox }) => {
  test.slow();
  const found = new Map<string, string>();
  const themes: ('light' | 'dark')[] = ['light', 'dark'];
  await takeTour(sandbox, async (app, view) => {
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
  expect([...found].map(([finding, where]) => `${where}: ${finding}`)).toEqual([]);
});
