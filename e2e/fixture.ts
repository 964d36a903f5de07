import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';

export { expect };

/** For whatever comes after a compiler has run. */
export const BUILD_WAIT = { timeout: 45_000 };

const repositoryRoot = path.join(import.meta.dirname, '..');

/** The command lines that hold the word. */
export const processesWith = (word: string) =>
  execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(word));

/** A running Warpbench, and the things a user does in it most. */
export class App {
  constructor(
    readonly electron: ElectronApplication,
    readonly page: Page,
  ) {}

  /** The visible text of the active editor. Monaco draws spaces as no-break spaces, which `toContainText` evens out. */
  get editor() {
    return this.page.locator('.editor-group[data-active] .view-lines');
  }

  get statusBar() {
    return this.page.getByRole('contentinfo');
  }

  /** A tab with unsaved edits is named "a.cu, unsaved". */
  tab(name: string) {
    return this.page.getByRole('tab', { name, exact: true });
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  treeItem(name: string) {
    return this.page.getByRole('tree', { name: 'Files' }).getByRole('treeitem', { name, exact: true });
  }

  /** Chooses the best match in the open quick pick. */
  async pick(text: string): Promise<void> {
    await this.page.getByRole('dialog').getByRole('combobox').fill(text);
    await this.page.keyboard.press('Enter');
  }

  async runCommand(title: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+Shift+P');
    await this.pick(title);
  }

  /** Opens "a.cu" or "a.cu:12" by quick open, and waits until it can be typed in. */
  async openFile(name: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+P');
    await this.pick(name);
    await expect(this.page.getByRole('dialog')).toBeHidden();
    await expect(this.page.locator('.editor-group[data-active] .inputarea')).toBeFocused();
  }

  /** Clicks an item of the native menu bar. */
  async clickMenu(commandId: string): Promise<void> {
    await this.electron.evaluate(({ Menu }, id) => {
      const item = Menu.getApplicationMenu()?.getMenuItemById(id);
      if (!item) throw new Error(`No menu item ${id}`);
      item.click();
    }, commandId);
  }

  /** Answers the system's file dialogs, which no test can click, with this path. */
  async chooseInFileDialogs(file: string): Promise<void> {
    await this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, file);
  }

  /** The lines on screen in one of the panel's terminals. */
  terminal(name: 'build' | 'program' | 'shell') {
    return this.page.locator(`[data-terminal=${name}] .xterm-rows`);
  }

  /** Chooses from a drop-down list. */
  async select(label: string, option: string): Promise<void> {
    await this.page.locator(`.select [aria-label="${label}"]`).click();
    await this.page.getByRole('option', { name: option, exact: true }).click();
  }

  /** Presses F5 and waits for the program to end well. */
  async runToEnd(): Promise<void> {
    await this.page.keyboard.press('F5');
    await expect(this.statusBar).toContainText('Building');
    await expect(this.statusBar).toContainText(/Built for.*Ran on/, BUILD_WAIT);
    await expect(this.terminal('program')).toContainText('The program finished.');
  }

  async trust(): Promise<void> {
    await this.button('Trust Folder').click();
    await expect(this.button('Trusted')).toBeVisible();
  }

  async kill(): Promise<void> {
    const closed = this.electron.waitForEvent('close');
    process.kill(await this.electron.evaluate(() => process.pid), 'SIGKILL');
    await closed;
  }
}

/** One test's own project folder and user settings, and the apps started on them. */
export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'warpbench-e2e-')));
  /** Named so that every test also tries an awkward path. */
  readonly folder = path.join(this.root, "my 项目, $HOME's");
  readonly config = path.join(this.root, 'config');
  readonly temporary = path.join(this.root, 'tmp');
  readonly pageErrors: string[] = [];
  private readonly apps: ElectronApplication[] = [];
  private starter?: string;

  constructor() {
    for (const folder of [this.folder, this.temporary]) fs.mkdirSync(folder);
  }

  path(name: string): string {
    return path.resolve(this.folder, name);
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  /** Has the app started by a command such as `nice`, from now on. */
  startThrough(words: string[]): void {
    this.starter = path.join(this.root, 'start');
    const script = `#!/bin/sh\nexec ${words.join(' ')} "$WARPBENCH_E2E_STARTED" "$@"\n`;
    fs.writeFileSync(this.starter, script, { mode: 0o755 });
  }

  /** How to start the app. WARPBENCH_E2E_APP names a packaged executable to test in place of the checkout. */
  command(paths: string[], env: Record<string, string> = {}) {
    const provided = process.env.WARPBENCH_E2E_ELECTRON;
    if (!provided) throw new Error('Run these tests with "npx tsx scripts/e2e.ts".');
    const { executable, flags } = JSON.parse(provided) as { executable: string; flags: string[] };
    const packaged = process.env.WARPBENCH_E2E_APP;
    return {
      executablePath: this.starter ?? packaged ?? executable,
      args: [...flags, ...(packaged ? [] : [repositoryRoot]), ...paths],
      cwd: this.root,
      env: {
        ...(process.env as Record<string, string>),
        WARPBENCH_CONFIG: this.config,
        // One for the whole run, so that the CPU runtime is compiled once.
        WARPBENCH_CACHE: process.env.WARPBENCH_CACHE ?? path.join(this.root, 'cache'),
        // Where the trash is.
        XDG_DATA_HOME: path.join(this.root, 'data'),
        WARPBENCH_E2E_STARTED: packaged ?? executable,
        TMPDIR: this.temporary,
        ...env,
      },
    };
  }

  /** With no paths, the app opens the last project or else the Julia sample. */
  async launch(paths = [this.folder], env?: Record<string, string>): Promise<App> {
    const electron = await _electron.launch({ ...this.command(paths, env), colorScheme: null, chromiumSandbox: true });
    this.apps.push(electron);
    const page = await electron.firstWindow();
    page.on('pageerror', (error) => this.pageErrors.push(error.stack ?? error.message));
    await page.locator('.workbench[aria-busy=false]').waitFor();
    return new App(electron, page);
  }

  /** Writes the files and opens the folder with the first one ready for typing. */
  async launchWith(files: Record<string, string | Uint8Array>): Promise<App> {
    this.write(files);
    const app = await this.launch([this.path(Object.keys(files)[0] ?? '')]);
    await expect(app.page.locator('.inputarea')).toBeFocused();
    return app;
  }

  async dispose(): Promise<void> {
    await Promise.allSettled(this.apps.map((app) => app.close()));
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const test = base.extend<{ sandbox: Sandbox }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  sandbox: async ({}, provide) => {
    const sandbox = new Sandbox();
    await provide(sandbox);
    await sandbox.dispose();
    expect(sandbox.pageErrors, 'uncaught errors in the page').toEqual([]);
  },
});
