import { BUILD_WAIT, expect, test } from './fixture';

const FILLS = `__global__ void fill(int *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
__global__ void twice(int *data) { data[threadIdx.x] *= 2; }
int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  fill<<<2, 64>>>(data);
  twice<<<1, 8>>>(data);
  twice<<<1, 16>>>(data);
  cudaDeviceSynchronize();
  cudaFree(data);
}
`;

test('Sanitize puts a finding on its line, where it stays until the next check', async ({ sandbox }) => {
  const app = await sandbox.launchWith({ 'main.cu': FILLS });
  const { page } = app;
  await app.trust();
  await app.runCommand('Choose Device');
  await app.pick('CPU');
  await app.runCommand('Sanitize');
  const problem = page.getByRole('option').filter({ hasText: 'out-of-bounds' });
  await expect(problem).toHaveText(/`fill` wrote 4 bytes at offset 400 .*main\.cu:2out-of-bounds/, BUILD_WAIT);
  await expect(page.locator('.squiggly-error')).toHaveCount(1);

  await app.openFile('main.cu:1');
  await page.keyboard.press('Enter');
  await expect(problem).toContainText('main.cu:3');

  await app.openFile('main.cu:9');
  await page.keyboard.type('// ');
  await page.keyboard.press('Alt+Shift+F5');
  await expect(page.locator('.notification')).toContainText(
    'Found no problems. Uninitialised reads were not checked.',
    BUILD_WAIT,
  );
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
});

test('Profile on the CPU device says why there are no counters, and times the chosen launch', async ({ sandbox }) => {
  const app = await sandbox.launchWith({
    'main.cu': FILLS.replace('100', '128').replace('Free(data)', 'Free(data + 1)'),
  });
  const { page } = app;
  await app.trust();
  await app.runCommand('Choose Device');
  await app.pick('CPU');
  await page.locator('.codelens-decoration').getByText('Profile').last().click();
  const report = page.getByRole('region', { name: 'Profile' });
  await expect(report).toContainText('The CPU device has no GPU counters', BUILD_WAIT);
  await expect(report.getByRole('heading')).toHaveText(/^twice[\d.]+ [nµm]s$/);
  await expect(report).toContainText(/Launch 1\. Grid 1, block 8,.*Its 2 launches took/);

  await page.getByRole('textbox', { name: 'Launch' }).fill('2');
  await page.locator('.profile').getByRole('button', { name: 'Profile', exact: true }).click();
  await expect(report).toContainText('Launch 2. Grid 1, block 16,', BUILD_WAIT);

  await app.runCommand('Profile All Kernels');
  await report.getByRole('radio', { name: /^fill/ }).check(BUILD_WAIT);
  await expect(report).toContainText('Grid 2, block 64,');

  await expect(report).toContainText('cudaFree failed');
  await report.getByRole('button', { name: 'main.cu:12' }).click();
  await expect(app.statusBar).toContainText('Ln 12,');
});
