/**
 * A program that prints 100 MB in the real window, beside the same program on a terminal that nobody draws.
 * Run "npm run build && npx tsx bench/output.ts [lines|giant|binary]...".
 */
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from 'node-pty';
import type { Sandbox } from '../e2e/fixture';
import { printTable } from './measure';
import { measureInWindow, PATIENCE, stallsDuring, usageOfApp } from './window';

const BYTES = 100_000_000;

/** `print` writes something and gives its length. The escapes at the end undo what random bytes may have begun. */
const program = (print: string) => `#include <cstdio>
#include <random>
int main() {
  std::mt19937 random;
  getchar();
  for (long bytes = 0, step = 0; bytes < ${BYTES}; step++) bytes += ${print};
  printf("\\x18\\x1b" "c\\nThe last line.\\n");
}
`;

async function undrawnMs(executable: string): Promise<number> {
  const startMs = performance.now();
  const terminal = spawn(executable, [], {});
  terminal.write('\r');
  await new Promise((resolve) => terminal.onExit(resolve));
  return performance.now() - startMs;
}

const flood = (name: string, print: string) => async (sandbox: Sandbox) => {
  const app = await sandbox.launchWith({ 'main.cpp': program(print) });
  execFileSync('c++', ['-O2', 'main.cpp', '-o', '../flood'], { cwd: sandbox.folder });
  const baselineMs = await undrawnMs(sandbox.path('../flood'));
  await app.trust();
  await app.page.keyboard.press('F5');
  await app.statusBar.getByText(/Running on/).waitFor(PATIENCE);
  await app.terminal('program').click({ force: true });
  const memoryMiB = [(await usageOfApp(app)).memoryMiB];
  const stalls = await stallsDuring(app, async () => {
    await app.page.keyboard.press('Enter');
    while (!(await app.statusBar.textContent())?.includes('Ran on')) {
      memoryMiB.push((await usageOfApp(app)).memoryMiB);
      await delay(500);
    }
  });
  await app.terminal('program').getByText('The last line.').waitFor();
  const peakOf = (share: number) => Math.max(...memoryMiB.slice(0, Math.ceil(share * memoryMiB.length)));
  const memory = { 'Before, MiB': memoryMiB[0] ?? NaN, 'Peak by halfway, MiB': peakOf(0.5), 'Peak, MiB': peakOf(1) };
  printTable([{ Output: name, 'Undrawn, ms': baselineMs, ...stalls, ...memory }]);
};

await measureInWindow({
  lines: flood('Short lines', 'printf("thread %ld: %f\\n", step, step * 0.5)'),
  giant: flood('One line', 'printf("%ld, ", step)'),
  binary: flood('Random bytes', '(putchar(random()), 1)'),
});
