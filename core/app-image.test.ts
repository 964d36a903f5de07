import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lastingCopy, runningAppImage } from './app-image';

test("another AppImage's variables are not taken for ours", () => {
  const environment = { APPIMAGE: '/apps/a.AppImage', APPDIR: '/tmp/.mount_a' };
  expect(runningAppImage('/tmp/.mount_a/warpbench-app', environment)).toBe('/apps/a.AppImage');
  expect(runningAppImage('/tmp/.mount_ab/warpbench-app', environment)).toBeUndefined();
  expect(runningAppImage('/opt/Warpbench/warpbench-app', {})).toBeUndefined();
});

test('every mount of one AppImage gets the same copy, and a new version gets its own', () => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'warpbench-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const copyOf = (mount: string, builtAt: number) => {
    for (const name of ['dist', 'native-kernels', 'resources']) {
      fs.mkdirSync(path.join(folder, mount, name), { recursive: true });
    }
    const script = path.join(folder, mount, 'dist', 'cli.cjs');
    fs.writeFileSync(script, String(builtAt));
    fs.utimesSync(script, builtAt, builtAt);
    return path.join(lastingCopy(path.join(folder, mount), path.join(folder, 'cache')), 'dist', 'cli.cjs');
  };
  const [first, again, newer] = [copyOf('a', 1), copyOf('b', 1), copyOf('c', 2)];
  expect(again).toBe(first);
  expect([first, newer].map((file) => fs.readFileSync(file, 'utf8'))).toEqual(['1', '2']);
});
