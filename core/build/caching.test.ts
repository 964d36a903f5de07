import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run, TestProject } from '../../testing/project';
import { hasNvcc } from '../../testing/tools';
import { forgetProbes, remembered } from '../toolchain/probe-cache';
import { findToolchain } from '../toolchain/toolchain';
import { limitCache } from './cache-limit';
import { cacheKey, contentOf, readEntry, writeEntry } from './content-cache';
import { execute } from './execute';
import { whileLocked } from './folder-lock';
import { repeatLastBuild } from './last-build';
import { prepareBuild } from './prepare';
import type { Step } from './step';
import { workFolderLock, writeWorkFiles } from './work-folder';

function stubVariable(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.for([{ sources: ['*.cpp'] }, {}])('the last build is repeated only while nothing has changed: %j', async (own) => {
  const sheet = { ...own, sheets: ['more.sheet.json'], includeDirs: ['near', 'far'] };
  const project = new TestProject({
    'main.cpp': '#include <v.h>\n#warning kept\nint main() { return V + W; }',
    'far/v.h': '#define V 1\n',
    'more.sheet.json': { defines: ['W=$(WARPBENCH_TEST_VALUE)'] },
    'warpbench.json': sheet,
  });
  const request = { target: project.folder, device: 'cpu' } as const;
  let output = '';
  const changes: [() => unknown, number][] = [
    [() => stubVariable('WARPBENCH_TEST_VALUE', '10'), 11],
    [() => project.write({ 'far/v.h': '#define V 2\n' }), 12],
    [() => project.write({ 'near/v.h': '#define V 3\n' }), 13],
    [() => stubVariable('WARPBENCH_TEST_VALUE', '20'), 23],
    [() => project.write({ 'more.sheet.json': { defines: ['W=30'] } }), 33],
    [() => project.write({ 'new.cpp': '' }), 33],
    [() => fs.rmSync(output), 33],
  ];
  for (const [change, status] of changes) {
    change();
    expect(await repeatLastBuild(request), String(change)).toBeUndefined();
    // A build is remembered only if its files have settled, the runtime that it may have compiled among them.
    await project.build(request);
    await delay(30);
    const result = await project.build(request);
    output = result.output ?? '';
    expect(await run(output, [])).toMatchObject({ status });
    expect(result.diagnostics).toMatchObject([{ severity: 'warning' }]);
    expect(await repeatLastBuild(request)).toEqual({ ...result, elapsedMs: expect.any(Number) });
  }
  expect(await repeatLastBuild({ ...request, configuration: 'Debug' })).toBeUndefined();
});

test('over its limit, the cache loses what was used longest ago, but nothing in use and nothing of the user’s', async () => {
  const cache = new TestProject({}, 'cache');
  stubVariable('WARPBENCH_CACHE', cache.folder);
  stubVariable('WARPBENCH_CACHE_LIMIT_MB', '0.4');
  const bytes = Buffer.alloc(100_000);
  const age = (name: string, hours: number) => {
    const time = new Date(Date.now() - hours * 3_600_000);
    fs.utimesSync(cache.path(name), time, time);
  };
  cache.write({ 'builds/release-2024010112/a': bytes, 'entries/diary.txt': bytes, 'own/file': bytes });
  for (const name of ['builds/release-2024010112', 'entries/diary.txt']) age(name, 9);
  for (const name of ['old', 'locked', 'library'])
    writeWorkFiles(cache.path(`builds/${name}`), { texts: { a: bytes.toString() }, links: {} });
  const [unused, used] = [cacheKey('unused'), cacheKey('used')];
  fs.symlinkSync(cache.path('own'), cache.path('builds/old/link'), 'junction');
  for (const key of [unused, used]) {
    writeEntry(key, { facts: key, contents: [contentOf(bytes)] });
    age(path.join('entries', key), 0.5);
  }
  readEntry(used);
  await whileLocked(workFolderLock(cache.path('builds/locked')), undefined, () => {
    age('builds/old', 2);
    age('builds/locked', 3);
    // Built first by this build, which has taken an hour.
    age('builds/library', 0.9);
    return limitCache([], Date.now() - 3_600_000);
  });
  const left = ['builds', 'entries', 'own'].map((name) => fs.readdirSync(cache.path(name)));
  expect(left).toEqual([['library', 'locked', 'release-2024010112'], [used, 'diary.txt'].sort(), ['file']]);
});

test('shared runtimes count towards the limit, and a build that reuses one keeps it', async () => {
  const project = new TestProject({ 'main.cu': 'int main() {}' });
  await project.build({ device: 'cpu' });
  const { steps } = await prepareBuild({ target: project.folder, device: 'cpu' });
  const runtime = path.dirname(steps.find(({ shared }) => shared)?.output ?? '');
  const hourAgo = new Date(Date.now() - 3_600_000);
  fs.utimesSync(runtime, hourAgo, hourAgo);
  await project.build({ device: 'cpu' });
  expect(fs.statSync(runtime).mtimeMs).toBeGreaterThan(hourAgo.getTime() + 1000);

  const cache = new TestProject({}, 'cache');
  stubVariable('WARPBENCH_CACHE', cache.folder);
  stubVariable('WARPBENCH_CACHE_LIMIT_MB', '0.15');
  const names = [path.basename(runtime), 'lab-gpu-0123456789ab', 'mine', 'tracer-0123456789ab'];
  for (const name of names) cache.write({ [`shared/${name}/a`]: Buffer.alloc(100_000) });
  for (const name of names.slice(0, 3)) fs.utimesSync(cache.path(`shared/${name}`), hourAgo, hourAgo);
  await limitCache([cache.path(`shared/${names[3]}/a`)]);
  expect(fs.readdirSync(cache.path('shared'))).toEqual(names.slice(2));
});

test('forgetting the toolchain deletes only what was remembered', async () => {
  const cache = new TestProject({ 'toolchain/gcc.cmake': '' }, 'cache');
  stubVariable('WARPBENCH_CACHE', cache.folder);
  await remembered([], 'key', async () => ({ answer: 1 }));
  await forgetProbes();
  expect(fs.readdirSync(cache.path('toolchain'))).toEqual(['gcc.cmake']);
});

test('a cache that cannot be written is named, with the way to move it', async () => {
  const project = new TestProject({ 'main.cpp': 'int main() {}', file: '' });
  const toolchain = await findToolchain(project.folder);
  stubVariable('WARPBENCH_CACHE', project.path('file/cache'));
  expect((await project.build({ device: 'cpu', toolchain })).diagnostics).toMatchObject([
    { message: expect.stringContaining(project.path('file/cache')), fix: expect.stringContaining('WARPBENCH_CACHE') },
  ]);
});

/** As the command line builds. */
async function statusOf(project: TestProject, device: 'cpu' | 'gpu') {
  // Files must have settled for the build to be remembered.
  await delay(30);
  const request = { target: project.folder, device };
  const { output } = (await repeatLastBuild(request)) ?? (await project.build(request));
  return (await run(output, [])).status;
}

test.for(['cpu', 'gpu'] as const)(
  'a header that only the compiler looks for is noticed: %s',
  async (device, { skip }) => {
    skip(device === 'gpu' && !hasNvcc);
    const project = new TestProject({
      'main.cu': `#define NAME "a.h"
#include NAME
#include "b.h"
int main() {
#if __has_include("flag.h")
  return A + B + 100;
#endif
  return A + B;
}`,
      'far/a.h': '#define A 1\n',
      'far/b.h': '#define B 10\n',
      'warpbench.json': { includeDirs: ['far'], host: { extraFlags: ['-iquote', 'near'] } },
    });
    expect(await statusOf(project, device)).toBe(11);
    const changes = {
      'flag.h': ['', 111],
      'a.h': ['#define A 2\n', 112],
      'near/b.h': ['#define B 20\n', 122],
    } as const;
    for (const [name, [text, status]] of Object.entries(changes)) {
      project.write({ [name]: text });
      expect(await statusOf(project, device), name).toBe(status);
    }
  },
  60_000,
);

test.for([
  ['cpu', { cuda: { extraFlags: ['-Xcompiler=-I$(ProjectDir)/near,-Ifar'] } }],
  ['gpu', { cuda: { extraFlags: ['-Xcompiler=-I$(ProjectDir)/near,-Ifar'] } }],
  ['gpu', { cuda: { extraFlags: ['--compiler-options', '-Wall -iquote $(ProjectDir)/near -I far'] } }],
  ['gpu', { host: { extraFlags: ['-Wp,-iquote,$(ProjectDir)/near', '-Ifar'] } }],
] as const)('so is one in a folder that is handed on to another tool: %s %j', async ([device, sheet], { skip }) => {
  skip(process.platform === 'win32' || (device === 'gpu' && !hasNvcc));
  const files = {
    'main.cu': '#include "v.h"\nint main() { return V; }',
    'far/v.h': '#define V 1\n',
    'near/other.h': '',
  };
  const project = new TestProject({ ...files, 'warpbench.json': sheet }, 'plain');
  expect(await statusOf(project, device)).toBe(1);
  project.write({ 'near/v.h': '#define V 2\n' });
  expect(await statusOf(project, device)).toBe(2);
});

test.skipIf(process.platform === 'win32')('and one that only a header in such a folder includes', async () => {
  const project = new TestProject({
    'main.c': '#include "v.h"\nint main() { return V; }',
    'near/v.h': '#include "w.h"\n',
    'far/w.h': '#define V 1\n',
    'warpbench.json': { host: { extraFlags: ['-iquote', 'near', '-Ifar'] } },
  });
  expect(await statusOf(project, 'cpu')).toBe(1);
  project.write({ 'near/w.h': '#define V 2\n' });
  expect(await statusOf(project, 'cpu')).toBe(2);
});

// For the GPU, since a new variable would have the CPU device's runtime compiled again.
test
  .skipIf(process.platform !== 'linux' || !hasNvcc)
  .for([
    { libraries: ['value'], extraFlags: ['-Wl,-Map,$(ProjectDir)/lib/map'] },
    { extraFlags: ['-l:libvalue.a'] },
    { extraFlags: ['-Wl,--whole-archive,$(ProjectDir)/lib/libvalue.a,--no-whole-archive'] },
    { extraFlags: ['-Wl,--version-script=$(ProjectDir)/lib/script', '$(ProjectDir)/lib/value.o'] },
  ])('a program is linked again when what the linker read changes: %j', async (link) => {
  const project = new TestProject(
    {
      'main.cpp': 'extern int value; int main() { return value; }',
      'lib/script': '{ local: *; };',
      'warpbench.json': { link },
    },
    'plain',
  );
  stubVariable('LIBRARY_PATH', project.path('lib'));
  for (const value of [1, 2]) {
    project.write({ 'lib/value.c': `int value = ${value};` });
    await run('sh', ['-c', 'cc -c value.c && ar rc libvalue.a value.o'], { cwd: project.path('lib') });
    expect(await statusOf(project, 'gpu')).toBe(value);
  }
  project.write({ 'lib/script': '{ global: value; };' });
  const { rebuilt } = await project.build({ device: 'gpu' });
  expect(rebuilt).toEqual(JSON.stringify(link).includes('script') ? ['link'] : []);
});

test('of two builds that write one program at once, only the last takes it for its own', async () => {
  const project = new TestProject({});
  const [output, toolchain] = [project.path('program'), await findToolchain(project.folder)];
  const link = async (name: string) => {
    const write = async () => {
      fs.writeFileSync(output, name);
      await delay(100);
      return { ok: true, log: '' };
    };
    const step: Step = { label: 'link', actions: [{ description: name, run: write }], output, inputs: [], after: [] };
    await execute([step], { workDir: project.path(name), toolchain });
  };
  await Promise.all(['debug', 'release'].map(link));
  const overwritten = fs.readFileSync(output, 'utf8') === 'debug' ? 'release' : 'debug';
  await link(overwritten);
  expect(fs.readFileSync(output, 'utf8')).toBe(overwritten);
});

test('builds whose compiler variables differ do not overwrite each other’s runtime', async () => {
  const { folder } = new TestProject({ 'main.cu': 'int main() {}' });
  const sharedOutputs = async () =>
    (await prepareBuild({ target: folder, device: 'cpu' })).steps.flatMap(({ shared, output }) =>
      shared ? output : [],
    );
  const usual = await sharedOutputs();
  expect(usual).not.toEqual([]);
  stubVariable('LIBRARY_PATH', folder);
  expect((await sharedOutputs()).filter((output) => usual.includes(output))).toEqual([]);
});

test.for([
  ['cpu', { host: { extraFlags: ['@$(ProjectDir)/options'] } }],
  ['gpu', { host: { extraFlags: ['@$(ProjectDir)/options'] } }],
  ['gpu', { cuda: { extraFlags: ['--options-file', '$(ProjectDir)/options'] } }],
] as const)('an edit to a file of options is noticed: %s %j', async ([device, sheet], { skip }) => {
  skip(process.platform === 'win32' || (device === 'gpu' && !hasNvcc));
  const project = new TestProject({ 'main.cu': 'int main() { return V; }', 'warpbench.json': sheet }, 'plain');
  for (const value of [1, 2]) {
    project.write({ options: `-DV=${value}\n` });
    expect(await statusOf(project, device)).toBe(value);
  }
});
