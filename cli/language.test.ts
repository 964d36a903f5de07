import fs from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { CPU_FINDING_ADVICE } from '../core/diagnostics/cpu-finding-advice';
import { installedPath } from '../core/paths';
import type { BuildResult } from '../protocol/build';
import { columnsOf } from '../protocol/words';
import { TestProject } from '../testing/project';
import { hasNvcc } from '../testing/tools';

const UNSET = { WARPBENCH_LANGUAGE: '', LANGUAGE: '', LC_ALL: '', LC_MESSAGES: '' };
const CHINESE = { env: { ...UNSET, LANG: 'zh_CN.UTF-8' } };

test.skipIf(!hasNvcc)("nvcc's errors are explained in the locale's language, under the same codes", async () => {
  const project = new TestProject({ 'a.cu': 'int f() { return 1; }\n__global__ void k() { f(); }\nint main() {}' });
  const args = ['build', '.', '--device', 'gpu', '--json'];
  const { stdout, stderr } = await project.cli(args, CHINESE);
  expect(stderr).toContain('生成失败，用时');
  expect((JSON.parse(stdout) as BuildResult).diagnostics[0]).toMatchObject({
    code: 'nvcc',
    line: 2,
    message: expect.stringContaining('calling a __host__ function'),
    cause: expect.stringMatching(/^`f.*` 只为 CPU 编译/),
  });
});

test('a change of language rebuilds nothing, and repeats no report in the other language', async () => {
  const project = new TestProject({ 'a.cpp': 'int main() {}', 'warpbench.json': { files: { 'gone.cu': {} } } });
  await project.cli(['build', '.']);
  for (const isChinese of [false, true, true, false]) {
    const { stderr } = await project.cli(['build', '.'], isChinese ? CHINESE : {});
    expect(stderr).toMatch(isChinese ? /该文件不存在。\n已是最新/ : /which does not exist\.\nUp to date/);
  }
});

test("the user's setting comes before the locale", async () => {
  const project = new TestProject({ 'config/state.json': { language: 'zh-CN' } });
  const env = { ...UNSET, LANG: 'en_US.UTF-8', WARPBENCH_CONFIG: project.path('config') };
  expect((await project.cli(['new', '{0}', 'x'], { env })).stderr).toContain('没有名为“{0}”的模板。');
});

test('help is in Chinese, and fits 80 columns', async () => {
  const { stdout } = await new TestProject({}).cli(['sanitize', '--help'], CHINESE);
  expect(stdout).toMatch(/^用法： warpbench sanitize[^]*参数：[^]*选项：[^]*可选值：[^]*默认：[^]*显示命令的帮助/);
  expect(stdout).not.toMatch(/[a-z]{2} [a-z]{2,} [a-z]{2}|\ufeff/);
  expect(Math.max(...stdout.split('\n').map(columnsOf))).toBeLessThanOrEqual(80);
});

test.each([
  ['build', '缺少参数 <path>。'],
  ['build . --config', '选项 --config <name> 需要一个值。'],
  ['build . --jsn', '没有 --jsn 这个选项。是否想输入 --json？'],
  ['build a b', '参数过多：给出了 2 个，最多只能有 1 个。'],
  ['check . --device tpu', '“tpu”不是 --device <device> 的有效值。可选：auto、gpu、cpu。'],
  ['run . --max-frames x', '“x”不是 --max-frames <count> 的有效值。应为不小于 1 的整数。'],
  ['occupancy', '必须提供选项 --arch <arch>。'],
  ['export cmak', '没有名为“cmak”的命令。是否想输入 cmake？'],
  ['export', '请指定上述命令之一。'],
])('the wrong usage "%s" is told in Chinese', async (line, message) => {
  const { stderr, status } = await new TestProject({}).cli(line.split(' '), CHINESE);
  expect([stderr.trim().split('\n').at(-1), status]).toEqual([`warpbench: error: ${message}`, 2]);
});

test('build steps are shown in Chinese, and keep their English labels in JSON', async () => {
  const project = new TestProject({ 'a.cpp': 'int main() {}' });
  const { stdout, stderr } = await project.cli(['build', '.', '--json'], CHINESE);
  expect(stderr).toMatch(/\] 链接/);
  expect((JSON.parse(stdout) as BuildResult).rebuilt).toContain('link');
});

test("the CPU runtime's findings, which are in English, get a Chinese explanation", async () => {
  const project = new TestProject({ 'a.cu': '__global__ void k() {}\nint main() { k<<<1, 2048>>>(); }' });
  const args = ['run', '.', '--device', 'cpu'];
  expect((await project.cli(args, CHINESE)).stderr).toMatch(/\[unchecked-launch\][^]*核函数没有运行/);
  expect((await project.cli(args)).stderr).not.toContain('About "');
});

test('every finding of the CPU runtime has an explanation', () => {
  const files = globSync('**/*.cpp', { cwd: installedPath('native-kernels', 'cpu-runtime', 'src'), absolute: true });
  const source = files.map((file) => fs.readFileSync(file, 'utf8')).join('');
  const codes = [...source.matchAll(/(?:reportAndExit\(|fail\(|"(?:error|warning)",)\s*"([a-z-]+)"/g)];
  expect(codes.length).toBeGreaterThan(20);
  expect(Object.keys(CPU_FINDING_ADVICE)).toEqual(expect.arrayContaining(codes.map(([, code]) => code)));
});
