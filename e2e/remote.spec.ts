import { Cluster, CLUSTER_SETUP } from '../testing/slurm';
import { FarMachine, hasSshd } from '../testing/ssh';
import { readCanvas } from './canvas';
import { BUILD_WAIT, expect, test, type App } from './fixture';

const PAINT = `__global__ void paint(uchar4 *pixels, int width, int red) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  pixels[y * width + x] = make_uchar4(red, 100, 0, 255);
}
`;
const PROGRAM = `#include "../common/book.h"
#include "../common/cpu_anim.h"
${PAINT}
int red;
uchar4 *pixels;
void draw(CPUAnimBitmap *bitmap, int) {
  paint<<<dim3(1, 64), 64>>>(pixels, 64, red);
  cudaMemcpy(bitmap->get_ptr(), pixels, bitmap->image_size(), cudaMemcpyDeviceToHost);
}
int main() {
  printf("Red? ");
  scanf("%d", &red);
  CPUAnimBitmap bitmap(64, 64, &bitmap);
  cudaMalloc(&pixels, bitmap.image_size());
  bitmap.anim_and_exit((void (*)(void *, int))draw, [](void *) { puts("Escape arrived"); });
}
`;

const color = async (app: App) => (await readCanvas(app, [[0.5, 0.5]])).colors[0];

test.skip(!hasSshd, 'Run testing/ssh-servers.sh first.');

test.describe('over ssh', () => {
  let far: FarMachine;
  test.beforeAll(() => (far = new FarMachine()).start());
  test.afterAll(() => far.stop());

  test('F5 runs on a host of the ssh config, with its errors, terminal, pictures and keys here', async ({
    sandbox,
  }) => {
    far.configure({}, sandbox.config);
    const app = await sandbox.launchWith({ 'k.cu': PROGRAM.replace('int red;', 'int red = missing;') });
    const { page } = app;
    await app.trust();
    await app.select('Device', 'SSH: box');
    await page.keyboard.press('F5');
    await expect(app.terminal('build')).toContainText('for the CPU of box', BUILD_WAIT);
    await expect(app.statusBar).toContainText('Build failed', BUILD_WAIT);
    await expect(page.locator('.squiggly-error').first()).toBeVisible();

    sandbox.write({ 'k.cu': PROGRAM });
    await expect(app.editor).not.toContainText('missing');
    const startDrawing = async (red: number) => {
      await page.keyboard.press('F5');
      await expect(app.statusBar).toContainText('Running on box: CPU', BUILD_WAIT);
      await expect(app.terminal('program')).toHaveText(/^Red\?\s*$/);
      await app.terminal('program').click({ force: true });
      await page.keyboard.type(`${red}\n`);
      await expect.poll(() => color(app)).toEqual([red, 100, 0]);
    };
    await startDrawing(200);
    await page.locator('.viewer canvas').first().click({ force: true });
    await page.keyboard.press('Escape');
    await expect(app.terminal('program')).toContainText(/Escape arrived.*The program finished\./);

    await startDrawing(50);
    await app.button('Stop').click();
    await expect.poll(() => far.processes().filter((line) => line.includes('/bin/k'))).toEqual([]);

    await startDrawing(70);
    far.dropConnections();
    await expect(app.terminal('program')).toContainText('The connection to box was lost');
    await expect.poll(() => far.processes()).toEqual([]);
  });

  test('the Lab follows edits there, and finds its way back after a lost connection', async ({ sandbox }) => {
    far.configure({}, sandbox.config);
    const app = await sandbox.launchWith({ 'k.cu': PAINT.replace('y * width', '9000000') });
    const { page } = app;
    await app.trust();
    await app.select('Device', 'SSH: box');
    await page
      .locator('.codelens-decoration')
      .getByText(/Run\sin\sLab/)
      .click();
    await expect(page.locator('.lab-problem').getByRole('button')).toHaveText('k.cu:3', BUILD_WAIT);
    far.dropConnections();
    await expect.poll(() => far.processes()).toEqual([]);
    await app.openFile('k.cu:3');
    await page.keyboard.press('Shift+End');
    await page.keyboard.insertText('pixels[y * width + x] = make_uchar4(1, 2, 3, 255);');
    await expect.poll(() => color(app), BUILD_WAIT).toEqual([1, 2, 3]);
    await app.button('Stop the Lab').click();
    await expect.poll(() => far.processes()).toEqual([]);
  });

  test('ssh asks about a new key in the Build pane, where a host is also cleaned and checked', async ({ sandbox }) => {
    far.configure({}, sandbox.config);
    const app = await sandbox.launchWith({ 'k.c': '#include <stdio.h>\nint main() { puts("far away"); }' });
    await app.trust();
    await app.select('Device', 'SSH: unknown');
    await app.page.keyboard.press('F5');
    await expect(app.terminal('build')).toContainText('Are you sure you want to continue connecting');
    await app.terminal('build').click({ force: true });
    await app.page.keyboard.type('yes\n');
    await expect(app.terminal('program')).toContainText(/far away.*The program finished\./, BUILD_WAIT);

    await app.runCommand('Remote Settings');
    await expect(app.editor).toContainText('sshConfig');
    await app.runCommand('Clean Remote Machine');
    await app.pick('unknown');
    await app.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await expect(app.terminal('build')).toContainText('Deleted /mnt/home/.cache/warpbench-remote on unknown.');
    await app.runCommand('Check Remote Machine');
    await app.pick('unknown');
    await expect(app.terminal('build')).toContainText('unknown is ready.', BUILD_WAIT);
  });
});

test("the status bar follows a job through Slurm's queue", async ({ sandbox }) => {
  const cluster = new Cluster();
  try {
    await cluster.start();
    cluster.configure({ cluster: { setup: CLUSTER_SETUP } }, sandbox.config);
    const app = await sandbox.launchWith({
      'k.c': '#include <stdio.h>\nint main() { puts("begun"); getchar(); }',
      'warpbench.json': '{ "version": 1, "slurm": { "partition": "closed" } }',
    });
    await app.trust();
    await app.select('Device', 'SSH: cluster');
    await app.page.keyboard.press('F5');
    await expect(app.statusBar).toContainText('Job 1 is waiting (PartitionDown)', BUILD_WAIT);
    cluster.run('scontrol', 'update', 'PartitionName=closed', 'State=UP');
    await expect(app.statusBar).toContainText('Job 1 on node1', BUILD_WAIT);
    await expect(app.terminal('program')).toContainText('begun');
    await app.button('Stop').click();
    await expect(app.statusBar).not.toContainText('Job 1', BUILD_WAIT);
    await expect.poll(() => cluster.run('squeue', '--noheader')).toBe('');
  } finally {
    await cluster.stop();
  }
});
