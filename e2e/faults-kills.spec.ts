import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { ignoringFailure } from '../core/ignoring-failure';
import type { Reply } from '../protocol/bridge';
import { waitForBackup } from './editor-helpers';
import { commandsOf, expireLocks, processesOf } from './fault-helpers';
import { BUILD_WAIT, expect, test, type App, type Sandbox } from './fixture';

test.skip(process.platform !== 'linux', 'Processes are found through /proc');

const MAIN = `#include <stdio.h>
#include <unistd.h>
__global__ void add(int *sum) {
  *sum = 0
#include "terms.h"
      ;
}
int main() {
  int *sum;
  cudaMallocManaged(&sum, sizeof(int));
  add<<<1, 1>>>(sum);
  cudaDeviceSynchronize();
  FILE *file = fopen("../result", "w");
  fprintf(file, "%d %d %d", *sum, SETTING, REVISION);
  fclose(file);
  pause();
}
`;
const projectText = (setting: number) => `{\n  // Mine.\n  "defines": ["SETTING=${setting}"]\n}\n`;
const SELECTION = { configuration: 'Release', device: 'cpu', run: true, rebuild: false };

/** How long after its start each activity may still be under way. */
const ACTIVITY_MS = { edit: 250, save: 25, property: 25, build: 600 };
type Activity = keyof typeof ACTIVITY_MS;
/** A page that dies twice in five seconds closes its window, so each start of the app loses one. */
const VICTIMS = ['tool', 'tool', 'page', 'tool', 'app'] as const;
const ROUNDS = 20;
const ROUNDS_PER_TEST = 5;
const QUICKLY = { intervals: [15], ...BUILD_WAIT };

const chances = fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: ROUNDS * VICTIMS.length });
const POINTS = chances.map((chance, index) => {
  const activity = (Object.keys(ACTIVITY_MS) as Activity[])[index % 4];
  return {
    activity,
    victim: VICTIMS[index % VICTIMS.length],
    afterMs: (ACTIVITY_MS[activity] * chance) / 1000,
    chance,
  };
});
type Point = (typeof POINTS)[number];

/** Works through the main process, since Playwright gives up on a page that has once crashed. */
class Session {
  private app!: App;
  private terms: number[] = [];
  private setting = 0;
  private revision = 0;
  private counter = 0;

  constructor(private readonly sandbox: Sandbox) {
    sandbox.write({ 'terms.h': '', 'warpbench.json': projectText(0) });
    this.revise();
  }

  async start(): Promise<void> {
    this.app = await this.sandbox.launch([this.sandbox.path('terms.h')]);
    await this.request('workspace.setTrust', { trusted: true });
    await this.waitForEditor();
  }

  async suffer(point: Point): Promise<void> {
    const { sandbox } = this;
    const pid = await this.pidOf(point.victim);
    const strike = () => delay(point.afterMs).then(() => this.kill(point, pid));
    if (point.activity === 'edit') {
      const backedUp = await this.type();
      await waitForBackup(sandbox, `+${backedUp}\\n`);
      const latest = await this.type();
      await strike();
      await this.saveAndExpect([backedUp], latest, point);
    } else if (point.activity === 'save') {
      const latest = await this.type();
      await this.app.clickMenu('file.save');
      await strike();
      const onDisk = this.savedTerms();
      expect([this.terms, [...this.terms, latest]]).toContainEqual(onDisk);
      await this.saveAndExpect(onDisk.includes(latest) ? [latest] : [], latest, point);
    } else if (point.activity === 'property') {
      const edit = { keyPath: ['defines'], value: [`SETTING=${++this.counter}`] };
      await this.send('properties.edit', { folder: sandbox.folder, configuration: null, edit });
      await strike();
      // It waits its turn behind an edit that is still under way.
      await this.request('properties.read', { folder: sandbox.folder, configuration: null });
      if (sandbox.read('warpbench.json') !== projectText(this.setting)) this.setting = this.counter;
    } else {
      this.revise();
      await this.send('build.start', SELECTION);
      await strike();
      await this.expectRightBuild();
    }
    expect(sandbox.read('warpbench.json')).toBe(projectText(this.setting));
    expect(this.savedTerms()).toEqual(this.terms);
  }

  /** Leaves the program running, for the next kill to deal with. */
  async expectRightBuild(): Promise<void> {
    await this.request('build.stop');
    await expect.poll(() => this.isBuilding(), QUICKLY).toBe(false);
    expireLocks();
    fs.rmSync(this.sandbox.path('../result'), { force: true });
    expect(await this.request('build.start', SELECTION)).toMatchObject({ ok: true, value: { ok: true } });
    const result = () => ignoringFailure(() => this.sandbox.read('../result'));
    const sum = this.terms.reduce((total, term) => total + term, 0);
    await expect.poll(result, QUICKLY).toBe(`${sum} ${this.setting} ${this.revision}`);
  }

  async close(): Promise<void> {
    await this.saveAndExpect([await this.type()]);
    await this.app.electron.close();
  }

  private isBuilding = () => commandsOf(this.sandbox).some((command) => command.includes('cli.cjs build'));

  private revise(): void {
    this.sandbox.write({ 'main.cu': `#define REVISION ${(this.revision = ++this.counter)}\n${MAIN}` });
  }

  private savedTerms(): number[] {
    const text = this.sandbox.read('terms.h');
    expect(text).toMatch(/^(\+\d+\n)*$/);
    return Array.from(text.matchAll(/\d+/g), Number).sort((a, b) => a - b);
  }

  /** Only an edit that had no time to be backed up may be missing, and only if the editor itself was killed. */
  private async saveAndExpect(certain: number[], latest?: number, point?: Point): Promise<void> {
    const marker = await this.type();
    await this.app.clickMenu('file.save');
    await expect.poll(() => this.savedTerms(), QUICKLY).toContain(marker);
    const isKept = latest !== undefined && (point?.victim === 'tool' || this.savedTerms().includes(latest));
    this.terms = [...new Set([...this.terms, ...certain, ...(isKept ? [latest] : []), marker])];
    expect(this.savedTerms()).toEqual(this.terms);
    const unsaved = `document.querySelector('[role=tab][aria-label$=unsaved]') !== null`;
    await expect.poll(() => this.inPage(unsaved), QUICKLY).toBe(false);
  }

  private async type(): Promise<number> {
    await this.waitForEditor();
    await this.app.electron.evaluate(
      ({ BrowserWindow }, text) => BrowserWindow.getAllWindows()[0].webContents.insertText(text),
      `+${++this.counter}\n`,
    );
    return this.counter;
  }

  private async waitForEditor(): Promise<void> {
    const focus = `(input => (input?.focus(), input !== null))(document.querySelector('[aria-busy=false] [data-uri$="terms.h"] .inputarea'))`;
    await expect.poll(() => this.inPage(focus), QUICKLY).toBe(true);
  }

  private inPage(code: string): Promise<unknown> {
    return this.app.electron.evaluate(({ BrowserWindow }, script) => {
      const page = BrowserWindow.getAllWindows()[0].webContents;
      return page.isCrashed() || page.isLoading() ? undefined : page.executeJavaScript(script);
    }, code);
  }

  private request(name: string, params?: unknown): Promise<Reply> {
    return this.inPage(`warpbench.request('${name}', ${JSON.stringify(params)})`) as Promise<Reply>;
  }

  private send(name: string, params: unknown): Promise<unknown> {
    return this.inPage(`void warpbench.request('${name}', ${JSON.stringify(params)})`);
  }

  private pidOf(victim: Point['victim']): Promise<number> {
    return this.app.electron.evaluate(
      ({ BrowserWindow }, isPage) =>
        isPage ? BrowserWindow.getAllWindows()[0].webContents.getOSProcessId() : process.pid,
      victim === 'page',
    );
  }

  private async kill({ victim, chance }: Point, pid: number): Promise<void> {
    if (victim === 'tool') {
      const killOne = () => {
        const tools = processesOf(this.sandbox).filter(
          (found) => found.pid !== pid && !/--type=|crashpad/.test(found.command),
        );
        return ignoringFailure(() => process.kill(tools[chance % tools.length].pid, 'SIGKILL'));
      };
      return expect.poll(killOne, QUICKLY).toBe(true);
    }
    process.kill(pid, 'SIGKILL');
    if (victim === 'page') {
      await expect.poll(async () => [0, pid].includes(await this.pidOf(victim)), QUICKLY).toBe(false);
      return this.waitForEditor();
    }
    await expect.poll(() => commandsOf(this.sandbox), { intervals: [15] }).toEqual([]);
    await this.start();
  }
}

const POINTS_PER_TEST = ROUNDS_PER_TEST * VICTIMS.length;
for (let first = 0; first < POINTS.length; first += POINTS_PER_TEST) {
  test(`kills ${first + 1} to ${first + POINTS_PER_TEST} lose nothing and leave nothing behind`, async ({
    sandbox,
  }) => {
    test.slow();
    const session = new Session(sandbox);
    await session.start();
    await session.expectRightBuild();
    for (const point of POINTS.slice(first, first + POINTS_PER_TEST)) {
      await test.step(`the ${point.victim}, ${point.afterMs} ms into ${point.activity}`, () => session.suffer(point));
    }
    await session.expectRightBuild();
    await session.close();
    await expect.poll(() => commandsOf(sandbox)).toEqual([]);
    expect(fs.readdirSync(sandbox.folder)).toEqual(['main.cu', 'terms.h', 'warpbench.json']);
    expect(fs.readdirSync(sandbox.temporary).filter((name) => name.startsWith('warpbench'))).toEqual([]);
  });
}
