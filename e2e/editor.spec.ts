import iconv from 'iconv-lite';
import { answer, editorInput, editorTabs, prepend, showFile } from './editor-helpers';
import { expect, test, type App } from './fixture';

const numberedLines = Array.from({ length: 200 }, (_, index) => `int line${index + 1};\n`).join('');

/** The name of the theme token, such as "cuda" for --syntax-cuda, in whose colour the editor draws each word. */
function colorsOf(app: App, words: string[]) {
  return app.editor.evaluate((lines, wanted) => {
    const theme = getComputedStyle(document.documentElement);
    const spans = [...lines.querySelectorAll('span[class^="mtk"]')];
    const nameOf = (span: Element) => {
      const channels = getComputedStyle(span).color.match(/\d+/g) ?? [];
      const hex = `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
      const names = ['cuda', 'builtin', 'type', 'function', 'number', 'comment', 'string', 'keyword'];
      return names.find((name) => theme.getPropertyValue(`--syntax-${name}`).trim() === hex) ?? 'plain';
    };
    const colorsOfWord = (word: string) =>
      spans.filter((span) => span.textContent.replaceAll('\u00a0', ' ').includes(word)).map(nameOf);
    return Object.fromEntries(wanted.map((word) => [word, colorsOfWord(word).join()]));
  }, words);
}

test('tabs, split, quick open, palette and the native menu', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': 'int a;\n', 'src/blur_kernel.cu': numberedLines, 'c.h': 'int c;\n' });
  const { page } = app;
  const groups = page.locator('.editor-group');

  await test.step('quick open takes a few letters and a place', async () => {
    await app.openFile('blrk:150:5');
    await expect(app.statusBar).toContainText('Ln 150, Col 5');
    await expect(app.editor).toContainText('line150');
    await expect(app.treeItem('blur_kernel.cu')).toHaveAttribute('aria-selected', 'true');
    await expect(page).toHaveTitle("blur_kernel.cu - my 项目, $HOME's - Warpbench");
    await page.keyboard.press('ControlOrMeta+P');
    await app.pick('zzz');
    await expect(page.getByRole('dialog')).toContainText('No file matches');
    await page.keyboard.press('Escape');
  });

  await test.step('each tab keeps its place, and tabs move by mouse and by key', async () => {
    await showFile(app, 'c.h');
    await page.keyboard.press('Control+Tab');
    await expect(app.editor).toContainText('int a;');
    await app.tab('blur_kernel.cu').click();
    await expect(app.statusBar).toContainText('Ln 150, Col 5');
    await app.tab('c.h').dragTo(app.tab('a.cu'));
    await expect(editorTabs(app)).toHaveText(['c.h', 'a.cu', 'blur_kernel.cu']);
    await page.keyboard.press('Control+Shift+PageDown');
    await expect(editorTabs(app)).toHaveText(['a.cu', 'c.h', 'blur_kernel.cu']);
    for (let press = 0; press < 2; press++) await page.keyboard.press('Control+Shift+PageUp');
    await expect(editorTabs(app)).toHaveText(['c.h', 'a.cu', 'blur_kernel.cu']);
  });

  await test.step('a split shows the same text twice, and closing one side asks nothing', async () => {
    await app.clickMenu('editor.split');
    await expect(groups).toHaveCount(2);
    await prepend(app, '// both ');
    await expect(groups.first()).toContainText('// both int c;');
    await page.keyboard.press('ControlOrMeta+W');
    await expect(groups).toHaveCount(1);
    await expect(editorInput(app)).toBeFocused();
  });

  await test.step('closing the last tab of an edited file asks', async () => {
    await page.keyboard.press('ControlOrMeta+W');
    await answer(app, 'Save changes to c.h?', 'Cancel');
    await app.tab('c.h, unsaved').click({ button: 'middle' });
    await answer(app, 'Save changes to c.h?', 'Save');
    await expect(editorTabs(app)).toHaveText(['a.cu', 'blur_kernel.cu']);
    expect(sandbox.read('c.h')).toBe('// both int c;\n');
  });

  await test.step('the palette runs editor commands', async () => {
    await app.runCommand('toggle comment');
    await expect(app.editor).toContainText('// int a;');
    await app.runCommand('Close All Tabs');
    await answer(app, 'Save changes to a.cu?', "Don't Save");
    await expect(page.getByText('No file is open')).toBeVisible();
    expect(sandbox.read('a.cu')).toBe('int a;\n');
  });
});

test('copy, paste and undo work by keyboard and by menu', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'a.cu': '计算;' });
  const { page } = app;
  const clipboard = () => app.electron.evaluate((electron) => electron.clipboard.readText());

  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+X');
  await expect(app.editor).toHaveText('');
  await expect.poll(clipboard).toBe('计算;');
  await page.keyboard.press('ControlOrMeta+V');
  await expect(app.editor).toHaveText('计算;');
  await app.clickMenu('edit.paste');
  await expect(app.editor).toHaveText('计算;'.repeat(2));
  await app.runCommand('Paste');
  await expect(app.editor).toHaveText('计算;'.repeat(3));
  await app.editor.click({ button: 'right', position: { x: 300, y: 10 } });
  await expect(page.locator('.monaco-menu-container .monaco-scrollable-element')).not.toHaveCSS(
    'background-color',
    'rgba(0, 0, 0, 0)',
  );
  // Monaco's menu ignores the mouse for a moment after it opens.
  await page.getByRole('menuitem', { name: 'Paste' }).hover();
  await page.keyboard.press('Enter');
  await expect(app.editor).toHaveText('计算;'.repeat(4));
  await app.clickMenu('edit.undo');
  await expect(app.editor).toHaveText('计算;'.repeat(3));

  await app.clickMenu('edit.selectAll');
  await app.clickMenu('edit.copy');
  await expect.poll(clipboard).toBe('计算;'.repeat(3));
  await page.keyboard.press('ControlOrMeta+P');
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await app.clickMenu('edit.paste');
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue('计算;'.repeat(3));
});

test('CUDA is highlighted in both themes', async ({ sandbox }) => {
  const app = await sandbox.launchWith({
    'a.cuh': [
      '__global__ void __launch_bounds__(256) fill(uchar4* out) {',
      '  __shared__ float3 tile; out[threadIdx.x] = blockDim.x;',
      '  __syncthreads(); // __device__',
      '}',
      'void launch(dim3 grid, cudaError_t status) {',
      '  cudaMemcpy(a, b, 4, cudaMemcpyHostToDevice);',
      '  fill<<<grid, n++>>>(a);',
      '  fill << <grid, 8 >> > (a);',
      '  A<B<C<int>>> nested;',
      '  my__global__(float5, "gridDim");',
      '}',
    ].join('\n'),
  });
  const expected = {
    __global__: 'cuda,plain',
    __launch_bounds__: 'cuda',
    __shared__: 'cuda',
    __device__: 'comment',
    threadIdx: 'builtin',
    blockDim: 'builtin',
    gridDim: 'string',
    uchar4: 'type',
    float3: 'type',
    dim3: 'type',
    cudaError_t: 'type',
    float5: 'plain',
    __syncthreads: 'function',
    cudaMemcpy: 'function,number',
    '<<<': 'cuda',
    '>>>': 'cuda,plain',
    '<< <': 'cuda',
    '>> >': 'cuda',
  };
  await expect(app.statusBar).toContainText('CUDA C++');
  for (const [theme, background] of [
    ['dark', 'rgb(27, 29, 33)'],
    ['light', 'rgb(255, 255, 255)'],
  ]) {
    await app.clickMenu(`view.theme.${theme}`);
    await expect(app.page.locator('.lines-content')).toHaveCSS('background-color', background);
    await expect.poll(() => colorsOf(app, Object.keys(expected))).toEqual(expected);
  }
});

test('search finds text in every encoding and leads to it', async ({ sandbox }) => {
  const comment = 'int x;\r\n// 计算每个像素的颜色 Pixel\r\n';
  const app = await sandbox.launchWith({
    'utf8.cu': `${comment}int pixels;\r\n`,
    'old/gbk.cu': iconv.encode(comment, 'gbk'),
    'wide.cu': iconv.encode(comment, 'utf-16le', { addBOM: true }),
    '.gitignore': 'build/',
    '../.gitignore': '*',
    'build/copy.cu': comment,
    'a.out': Buffer.from('\0\0Pixel'),
  });
  const { page } = app;
  const input = page.getByRole('textbox', { name: 'Search in folder' });
  const summary = page.locator('.search-summary');
  const matches = page.getByRole('tree', { name: 'Search results' }).locator('mark');

  await page.keyboard.press('ControlOrMeta+Shift+F');
  await expect(input).toBeFocused();
  await input.fill('像素');
  await expect(summary).toHaveText('3 results in 3 files');
  await matches.first().click();
  await expect(app.tab('gbk.cu')).toBeVisible();
  await expect(app.statusBar).toContainText('Ln 2, Col 10');

  await input.fill('pixel');
  await expect(matches).toHaveText(['Pixel', 'Pixel', 'pixel', 'Pixel']);
  await matches.first().click();
  await expect(app.statusBar).toContainText('Ln 2, Col 19');
  await app.button('Match Case').click();
  await expect(summary).toHaveText('1 result in 1 file');
  await app.button('Match Whole Word').click();
  await expect(summary).toContainText('No results');

  await app.button('Use Regular Expression').click();
  await input.fill('int (');
  await expect(summary).toContainText('The pattern is not valid: unclosed group');
  await input.fill('int p\\w+');
  await expect(matches).toHaveText(['int pixels']);
  await input.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(editorInput(app)).toBeFocused();
  await expect(app.statusBar).toContainText('Ln 3, Col 11');
});

test('layout, theme and edits come back after a restart and after a visit to another project', async ({ sandbox }) => {
  sandbox.write({ '../other/other.cu': '', '../outside.h': 'int outside;\n', 'docs/note.md': '' });
  let app = await sandbox.launchWith({ 'a.cu': 'int a;\n', 'b.cu': numberedLines });
  await app.chooseInFileDialogs(sandbox.path('../outside.h'));
  await app.clickMenu('workspace.openFile');
  await expect(app.editor).toContainText('int outside;');
  await app.button('Split Editor').click();
  await app.openFile('b.cu:120');
  await expect(app.statusBar).toContainText('Ln 120');
  await app.page.keyboard.insertText('/* kept */');
  await app.treeItem('docs').click();
  await app.clickMenu('view.theme.dark');
  await expect(app.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  const sidebarWidth = async () => Math.round((await app.page.locator('.sidebar').boundingBox())?.width ?? 0);
  await app.page.mouse.move(await sidebarWidth(), 300);
  await app.page.mouse.down();
  await app.page.mouse.move(330, 300, { steps: 3 });
  await app.page.mouse.up();
  await expect.poll(sidebarWidth).toBeGreaterThan(320);

  const expectRestored = async () => {
    await expect(editorTabs(app)).toHaveText(['a.cu', 'outside.h', 'outside.h', 'b.cu']);
    await expect(app.editor).toContainText('/* kept */int line120;');
    await expect(app.statusBar).toContainText('Ln 120, Col 11');
    await expect(app.page.locator('.editor-group').first()).toContainText('int outside;');
    await expect(app.treeItem('note.md')).toBeVisible();
    await expect(app.page.locator('html')).toHaveAttribute('data-theme', 'dark');
    await expect.poll(sidebarWidth).toBeGreaterThan(320);
  };
  await expectRestored();
  await Promise.all([app.electron.waitForEvent('close'), app.clickMenu('window.quit')]);
  app = await sandbox.launch([]);
  await expectRestored();

  await app.chooseInFileDialogs(sandbox.path('../other'));
  await app.clickMenu('workspace.openFolder');
  await expect(app.treeItem('other.cu')).toBeVisible();
  await expect(editorTabs(app)).toHaveCount(0);
  await app.page.keyboard.press('ControlOrMeta+R');
  await expect(app.page.getByRole('dialog').getByRole('option')).toHaveCount(1);
  await app.pick('项目');
  await expectRestored();
  expect(sandbox.read('b.cu')).toBe(numberedLines);
});
