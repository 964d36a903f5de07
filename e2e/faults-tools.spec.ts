import fs from 'node:fs';
import { FIRST_INPUTS } from '../protocol/lab';
import { hasProgram } from '../testing/tools';
import { ask, commandsOf, killProcess, replyTo } from './fault-helpers';
import { BUILD_WAIT, expect, test, type App } from './fixture';

test.skip(process.platform !== 'linux' || !hasProgram('gdb'), 'needs /proc and gdb');

const SOURCE = `#include <signal.h>
#include <stdio.h>
#include <unistd.h>
__global__ void k(volatile int *out) { *out = 7; }
int main() {
  signal(SIGHUP, SIG_IGN);
  fclose(fopen("../running", "w"));
  while (true) pause();
}
`;
const SELECTION = { configuration: 'Release', device: 'cpu' };

test('the Lab and the debugger start again after a kill, and do not outlive the app', async ({ sandbox }) => {
  const launches = { k: { block: [1], arguments: { out: { shape: [1] } } } };
  let app = await sandbox.launchWith({ 'k.cu': SOURCE, 'warpbench.json': JSON.stringify({ launches }) });
  await app.trust();
  const frame = { subject: { ...SELECTION, folder: sandbox.folder, launch: 'k', drafts: [] }, inputs: FIRST_INPUTS };
  const pixel = async (of: App) => {
    const reply = await replyTo(of, 'lab.frame', frame);
    return reply.ok && (reply.value as { frames: { data: Uint8Array }[] }).frames[0]?.data[0];
  };
  async function startProgram(start: () => Promise<unknown>) {
    fs.rmSync(sandbox.path('../running'), { force: true });
    await start();
    await expect.poll(() => fs.existsSync(sandbox.path('../running')), BUILD_WAIT).toBe(true);
  }
  const debug = () => startProgram(() => ask(app, 'debug.start', { ...SELECTION, breakpoints: [] }));
  const matching = (pattern: RegExp) => () => commandsOf(sandbox).filter((command) => pattern.test(command));
  const [HOST, LAB, GDB] = [/^\S+\/shared\/lab-cpu/, /serve-lab/, /^\S*gdb /];

  expect(await pixel(app)).toBe(7);
  for (const victim of [HOST, LAB]) {
    await killProcess(sandbox, victim);
    await expect.poll(matching(HOST)).toEqual([]);
    await expect.poll(() => pixel(app), BUILD_WAIT).toBe(7);
  }

  await debug();
  await killProcess(sandbox, GDB);
  await expect.poll(matching(/gdb |^\S+\/builds\//)).toEqual([]);
  await debug();
  await app.kill();
  await expect.poll(() => commandsOf(sandbox)).toEqual([]);

  app = await sandbox.launch();
  expect(await pixel(app)).toBe(7);
  await startProgram(() => ask(app, 'build.start', { ...SELECTION, run: true, rebuild: false }));
  await app.kill();
  await expect.poll(() => commandsOf(sandbox)).toEqual([]);

  app = await sandbox.launch();
  expect(await pixel(app)).toBe(7);
  await app.electron.close();
  expect(fs.readdirSync(sandbox.temporary).filter((name) => name.startsWith('warpbench'))).toEqual([]);
});
