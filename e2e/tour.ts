/** Brings every view and dialog on screen in turn, in Chinese. Commands are still typed in English. */
import fs from 'node:fs';
import path from 'node:path';
import { encodeNpy } from '../core/frames/npy';
import { readCatalogues } from '../core/locale/locale';
import { findToolchain } from '../core/toolchain/toolchain';
import { writeDriver, writeNvidiaSmi, writeScript } from '../testing/machine';
import { hasClangd, hasNvcc, hasProgram } from '../testing/tools';
import { expect, type App, type Sandbox } from './fixture';

export const CHINESE_SYSTEM = { WARPBENCH_LANGUAGE: '', LANGUAGE: '', LC_ALL: '', LC_MESSAGES: 'zh_CN.UTF-8' };

/** A stop may have to compile the CPU runtime, or try every compiler. */
const STOP_WAIT = { timeout: 120_000 };

const messages = new Map([...readCatalogues('zh-CN').values()].flatMap(Object.entries<string>));
const say = (english: string) => messages.get(english) ?? english;

export const PAINTS = `#include <warpbench.h>
// A ramp.
__global__ void paint(float *image, int width) {
  int at = threadIdx.y * width + threadIdx.x;
  image[at] = at;
}
int main() {
  float *image;
  cudaMalloc(&image, 256 * sizeof(float));
  paint<<<1, dim3(16, 16)>>>(image, 16);
  warpbench::show(image, 16, 16, "ramp");
  cudaSetDevice(99);
}
`;

const array = (...shape: number[]) => {
  const values = Float32Array.from({ length: shape.reduce((all, size) => all * size) }, (_, at) => (at ? at : NaN));
  return encodeNpy({ type: 'f32', shape, data: new Uint8Array(values.buffer) });
};

class Tour {
  constructor(
    readonly app: App,
    private readonly visit: (name: string) => Promise<void>,
  ) {}

  /** Waits for what the selector finds, and then has it looked at. */
  async stop(name: string, selector: string): Promise<void> {
    await expect(this.app.page.locator(selector).first()).toBeVisible(STOP_WAIT);
    await this.visit(name);
  }

  async popup(name: string): Promise<void> {
    await this.stop(name, '.popup:not(.notification)');
    await this.app.page.keyboard.press('Escape');
  }

  async command(title: string, selector?: string): Promise<void> {
    await this.app.runCommand(title);
    if (selector) return this.stop(title, selector);
    await expect(this.app.page.getByPlaceholder(say('Type a command'))).toBeHidden();
    await this.popup(title);
  }

  press = (label: string) => this.app.button(say(label)).last().click();
  tab = (title: string) => this.app.page.getByRole('tab', { name: new RegExp(`^${say(title)}\\s*\\d*$`) }).click();
}

async function frameAndDialogs(tour: Tour): Promise<void> {
  const { app } = tour;
  const { page } = app;
  await tour.stop('Restricted folder', '.banner');
  await page.keyboard.press('F1');
  await tour.popup('Palette');
  for (const title of ['New Project', 'New File', 'Trust Folder']) await tour.command(title);
  await app.runCommand('Show Explorer');
  await page.keyboard.press('Shift+F10');
  await tour.popup('Context menu');
  await page.locator('.toolbar .select').last().click();
  await tour.popup('Drop-down list');
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.type('image');
  await tour.stop('Search', '.search-line');
  await app.openFile('main.cu');
  await page.keyboard.press('ControlOrMeta+H');
  await tour.stop('Replace', '.find-widget.visible');
  await page.keyboard.press('Escape');
  await app.runCommand('About Warpbench');
  await tour.stop('Notification', '.notification');
  await tour.press('Trust Folder');
}

async function editorWidgets(tour: Tour): Promise<void> {
  const { app } = tour;
  const widget = async (keys: string, name: string, selector: string) => {
    await app.openFile('main.cu:5:4');
    await app.page.keyboard.press(keys);
    await tour.stop(name, selector);
    await app.page.keyboard.press('Escape');
  };
  await widget('Control+Space', 'Completions', '.suggest-widget .monaco-list-row');
  await widget('Shift+F10', 'Editor menu', '.monaco-menu');
  await widget('Control+G', 'Go to Line', '.quick-input-list .monaco-list-row');
  if (!hasClangd) return;
  await widget('Shift+F12', 'References', '.peekview-widget .referenceMatch');
  await widget('F2', 'Rename', '.rename-box input');
  await app.runCommand('Show Hover');
  await tour.stop('Hover', '.monaco-hover:not(.hidden) .hover-contents');
  await app.page.keyboard.press('Escape');
}

async function viewer(tour: Tour): Promise<void> {
  const { page } = tour.app;
  const open = async (name: string) => {
    await page.keyboard.press('ControlOrMeta+P');
    await tour.app.pick(name);
  };
  await tour.command('Build and Run', '.picture-canvas');
  await tour.press('Pin to Compare');
  await open('other.npy');
  await expect(page.locator('.viewer-header')).toContainText('other.npy');
  await tour.press('Display and Statistics');
  await page.getByRole('radio', { name: say('Wipe') }).click();
  await tour.stop('Comparison and inspector', '.statistics .viewer-link');
  await tour.press('Unpin');
  await open('list.npy');
  await tour.stop('Plot', '.plot');
  await tour.press('Display and Statistics');
  await open('volume.npy');
  await tour.stop('Volume', '.viewer-slider');
  await open('bytes.raw');
  await tour.stop('Raw layout', '#sidePane form');
}

async function instruments(tour: Tour): Promise<void> {
  const { app } = tour;
  await tour.command('Show Occupancy', '.occupancy-chart');
  await tour.command('Show Outline', '.dock.sidebar [role=tree] [role=treeitem]:visible');
  if (hasNvcc) {
    await tour.tab('Kernels');
    await tour.stop('Kernels', '.kernel-table');
    await tour.command('Show PTX and SASS', '.assembly-status');
    await app.page.getByRole('tab', { name: /汇编/ }).click({ button: 'middle' });
    await expect(app.page.locator('.inputarea')).toBeFocused();
    await expect(app.tab('main.cu'), 'the middle button pasted nothing').toBeVisible();
  }
  await tour.press('Trace');
  await app.page.locator('.trace-row[aria-selected]').first().click(STOP_WAIT);
  await tour.stop('Trace', '.trace-facts');
  await tour.command('Show Problems', '.problem-details');
  await tour.command('Profile All Kernels', '.profile-report h2');
  await app.tab(say('Profile')).click({ button: 'middle' });
  await app.openFile('main.cu:4');
  await tour.command('Run Kernel in Lab', '.lab-history');
  await tour.command("Tune the Lab's Kernel", '.tuner-baseline');
  await app.runCommand('Stop the Lab');
  await tour.command('Terminal', '[data-terminal=shell] .xterm-rows span');
}

async function debugging(tour: Tour): Promise<void> {
  const { app } = tour;
  await app.openFile('main.cu:5');
  await tour.command('Stop in Block and Thread');
  await app.runCommand('Toggle Breakpoint');
  await app.runCommand('Start Debugging');
  await app.page.getByRole('treeitem', { name: 'width = 16' }).waitFor(STOP_WAIT);
  await tour.tab('Debug Console');
  await tour.stop('Debugger', '[role=log]');
  await app.page.getByRole('treeitem', { name: /^image = / }).click({ button: 'right' });
  await app.page.getByRole('menuitem', { name: say('View as Image…') }).click();
  await tour.popup('View as Image');
  await app.page.keyboard.press('Shift+F5');
}

async function pages(tour: Tour): Promise<void> {
  const { app } = tour;
  await app.runCommand('Toggle Side Pane');
  await app.runCommand('Toggle Panel');
  await tour.command('Project Properties', '.field-row');
  for (const title of ['General', 'Libraries', 'Launches', 'Sheets', 'Configurations']) {
    await app.page.getByRole('option', { name: say(title), exact: true }).click();
    await tour.stop(title, '.properties-form h2');
  }
  await tour.command('Doctor: Check the Toolchain', '.doctor h1');
  for (const title of ['Compatibility', 'Devices', 'Tools']) {
    await tour.tab(title);
    await tour.stop(title, '.doctor-body');
  }
}

/** No host is logged in to. */
async function remoteDialogs(tour: Tour): Promise<void> {
  const { app } = tour;
  await tour.command('Check Remote Machine');
  await app.runCommand('Clean Remote Machine');
  await expect(app.page.getByRole('option', { name: 'box' })).toBeVisible();
  await app.pick('box');
  await expect(app.page.getByRole('alertdialog')).toContainText('box');
  await tour.popup('Clean Remote Machine');
}

async function otherProjects(tour: Tour, sandbox: Sandbox): Promise<void> {
  const { app } = tour;
  sandbox.write({ 'warpbench.json': '{ "kind": "sharedLibrary" }' });
  await app.page.keyboard.press('F7');
  await tour.stop('Library', '.library-pane li');
  fs.cpSync(new URL('../fixtures/visual-studio/modern', import.meta.url), sandbox.path('old'), { recursive: true });
  await app.chooseInFileDialogs(sandbox.path('old/Suite.sln'));
  await tour.command('Import from Visual Studio');
  await tour.command('Close All Tabs', '.first-steps');
}

export type Visit = (app: App, name: string) => Promise<void>;

async function startTour(sandbox: Sandbox, visit: Visit, environment = {}): Promise<Tour> {
  // With no conda environments at home, the Doctor has few compilers to try.
  const app = await sandbox.launch([sandbox.path('main.cu')], {
    ...CHINESE_SYSTEM,
    HOME: sandbox.root,
    ...environment,
  });
  app.page.setDefaultTimeout(STOP_WAIT.timeout);
  return new Tour(app, (name) => visit(app, name));
}

export async function takeTour(sandbox: Sandbox, visit: Visit): Promise<void> {
  sandbox.write({
    'main.cu': PAINTS,
    'other.npy': array(16, 16),
    'list.npy': array(40),
    'volume.npy': array(8, 8, 8),
    'bytes.raw': new Uint8Array(64),
    '../.ssh/config': 'Host box\n  ProxyCommand false\n',
  });
  const tour = await startTour(sandbox, visit);
  await tour.app.select(say('Device'), 'CPU');
  await frameAndDialogs(tour);
  await viewer(tour);
  await editorWidgets(tour);
  await instruments(tour);
  if (hasProgram('gdb')) await debugging(tour);
  await pages(tour);
  await remoteDialogs(tour);
  await otherProjects(tour, sandbox);
}

/** The views that only a GPU fills. Its driver is a stand-in, and Nsight Compute's log is one that was recorded. */
export async function takeGpuTour(sandbox: Sandbox, visit: Visit): Promise<void> {
  const bin = path.join(sandbox.root, 'bin');
  writeNvidiaSmi(bin, { name: 'Test GPU', capability: '9.0', driver: '580.65.06', cuda: '13.0' });
  writeDriver(bin, (await findToolchain(sandbox.folder)).toolkit?.includeDirs ?? []);
  const log = path.join(import.meta.dirname, '../fixtures/profile/all.log');
  writeScript(path.join(bin, 'ncu'), `[ "$1" = --log-file ] && cp '${log}' "$2"`);
  sandbox.write({ 'main.cu': '__global__ void k() {}\nint main() {}\n' });
  const tools = { PATH: [bin, process.env.PATH].join(path.delimiter), LD_LIBRARY_PATH: bin };
  const tour = await startTour(sandbox, visit, tools);
  await tour.press('Trust Folder');
  await tour.app.runCommand('Toggle Panel');
  await tour.command('Device Query', '.doctor-groups');
  await tour.command('Profile All Kernels', '.profile-sections svg');
}
