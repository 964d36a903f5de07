import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { thirdPartyNotices } from './notices';
import { repositoryRoot } from './run-script';

const read = (file: string) => fs.readFileSync(path.join(repositoryRoot, file), 'utf8');

test('the notices hold what is bundled and what ships beside it, and no build tool', async () => {
  const { metafile } = await build({
    stdin: {
      contents: "import 'tar'; import 'jpeg-js'; export * from 'd3-scale-chromatic'",
      resolveDir: repositoryRoot,
    },
    bundle: true,
    platform: 'node',
    write: false,
    metafile: true,
  });
  const notices = thirdPartyNotices([metafile]);
  const names = [...notices.matchAll(/^-{80}\n(\S+) \d/gm)].map(([, name]) => name);
  expect(names).toEqual(expect.arrayContaining(['d3-interpolate', 'picomatch', 'node-pty', 'minizlib', 'electron']));
  expect(names).not.toContain('esbuild');
  expect(notices).toContain(read('node_modules/d3-interpolate/LICENSE').trim());
  for (const holder of ['notmasteryet', 'Adobe Systems', 'Ryan Prichard']) expect(notices).toContain(holder);
});

test('the lock file names no registry', () => {
  expect(read('package-lock.json')).not.toContain('"resolved"');
});
