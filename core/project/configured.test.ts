import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { TestProject } from '../../testing/project';
import { configure } from './configured';
import { parseOverride } from './overrides';
import { loadProject, locateProject } from './project';

async function configured(project: TestProject, configuration = 'Release', assignments: string[] = []) {
  const loaded = await loadProject(await locateProject(project.folder));
  return configure(loaded, { configuration, overrides: assignments.map(parseOverride) });
}

describe('macros among the additional options', () => {
  const resolved = async (sheet: object) => (await configured(new TestProject({ 'warpbench.json': sheet }))).settings;

  test('become defines, however they are written', async () => {
    const cuda = ['-DA=2', '-D', 'B', '--define-macro=C=3', '-Xcompiler', '-DE,-Wall', '-lineinfo', '-lm'];
    const sheet = { defines: ['A=1'], host: { extraFlags: ['/DF=x'] }, cuda: { extraFlags: cuda } };
    const settings = await resolved(sheet);
    expect(settings.defines.toSorted()).toEqual(['A=2', 'B', 'C=3', 'E', 'F=x']);
    expect(settings['cuda.extraFlags']).toEqual(['-Xcompiler=-Wall', '-lineinfo']);
    expect(settings['host.extraFlags']).toEqual([]);
    expect(settings['link.libraries']).toEqual(['m']);
  });

  test('keep their place where it matters', async () => {
    const extraFlags = ['-UA', '-DA=2', '-DB', '-UB', '-Xpreprocessor', '-DC'];
    expect((await resolved({ host: { extraFlags } }))['host.extraFlags']).toEqual(extraFlags);
  });
});

describe('layers', () => {
  const layer = (name: string, maxRegisters: number) => ({ defines: [name], cuda: { maxRegisters } });
  const files = {
    'sheets/base.sheet.json': { ...layer('BASE', 10), includeDirs: ['inc'] },
    'sheets/common.sheet.json': { ...layer('SHEET', 20), sheets: ['base.sheet.json'] },
    'warpbench.json': {
      ...layer('PROJECT', 30),
      sheets: ['sheets\\common.sheet.json', 'sheets/base.sheet.json'],
      configurations: { Debug: layer('DEBUG', 40), Bare: { defines: { replace: ['ONLY'] } } },
      files: { '.\\src\\a.cu': layer('FILE', 50) },
    },
  };

  test('each is stronger than the one before, and lists add up', async () => {
    const project = new TestProject(files);
    const registers = (settings) => settings['cuda.maxRegisters'];
    expect(registers((await configured(project)).settings)).toBe(30);
    const debug = await configured(project, 'debug');
    expect(registers(debug.settingsOf(project.path('b.cu')))).toBe(40);
    expect(registers(debug.settingsOf(project.path('src/a.cu')))).toBe(50);
    const set = await configured(project, 'Debug', ['cuda.maxRegisters=60', 'defines=SET']);
    expect(set.settingsOf(project.path('src/a.cu'))).toMatchObject({
      'cuda.maxRegisters': 60,
      'cuda.debugInfo': true,
      defines: ['BASE', 'SHEET', 'PROJECT', 'DEBUG', 'FILE', 'SET'],
      includeDirs: [project.path('sheets/inc')],
    });
    expect((await configured(project, 'Bare')).settings.defines).toEqual(['ONLY']);
  });

  test('a launch inherits the fields that a layer leaves out', async () => {
    const project = new TestProject({ 'warpbench.json': { launches: { blur: { grid: [4], block: [8, 8] } } } });
    const { launches } = await configured(project, 'Release', ['launches.blur.block=[32,2]']);
    expect(launches.get('blur')).toEqual({ kernel: 'blur', grid: [4], block: [32, 2], sharedBytes: 0 });
  });
});

test('macros expand once, and a folder name is never read as one', async () => {
  const sheet = {
    macros: { Sdk: '$(ProjectDir)/sdk/$(Configuration)' },
    includeDirs: ['$(Sdk)\\inc'],
    run: { arguments: ['$$(Sdk)', '$(PATH)'] },
  };
  const project = new TestProject({ 'warpbench.json': sheet }, 'a $(Sdk) b');
  expect((await configured(project)).settings).toMatchObject({
    includeDirs: [project.path('sdk/Release/inc')],
    'run.arguments': ['$(Sdk)', process.env.PATH],
  });
});

test.for([
  ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', (text) => iconv.encode(text, 'utf-16le', { addBOM: true })],
  ['as GBK', (text) => iconv.encode(text, 'gbk')],
] as const)('a project file saved %s means the same', async ([, save]) => {
  const text = '{\n  // 这是项目的属性，请不要删除\n  "run": { "arguments": ["输入图像",], },\n}\n';
  const project = new TestProject({ 'warpbench.json': save(text) });
  expect((await configured(project)).settings['run.arguments']).toEqual(['输入图像']);
});

test.for([
  ['{\n"name": "a"\n"kind": "executable"}', 3, /Comma expected/],
  ['{\n"includeDirs": ["C:\\sdk"]}', 2, /backslash/],
  ['{\n"cuda": {\n"maxRegisters": 300}}', 3, /"cuda.maxRegisters": Expected a whole number from 0 to 255/],
  ['{\n"MaxRegCount": 64}', 2, /Write it as "cuda": \{"maxRegisters"/],
  ['{"name": "a",\n"name": "b"}', 2, /"name" is written twice/],
  ['{"future": 1,\n"version": 2}', 2, /Update Warpbench/],
  ['{"defines": [\n"A",\n"B=$(Nope)"]}', 3, /"defines\[1\]": \$\(Nope\) is not defined/],
  ['{"macros": {\n"A": "$(B)", "B": "$(A)"}}', 2, /in terms of itself/],
  ['{\n"sheets": ["none.json"]}', 2, /does not exist/],
  ['{\n"sheets": ["warpbench.json"]}', 2, /inheriting from itself/],
  ['{"launches": {"k": {\n"block": [0]}}}', 2, /"launches.k.block\[0\]"/],
  ['', 1, /Not valid JSON/],
] as const)('%j is refused at line %i', async ([text, line, message]) => {
  const project = new TestProject({ 'warpbench.json': text });
  await expect(configured(project)).rejects.toMatchObject({
    message: expect.stringMatching(message),
    details: { file: project.path('warpbench.json'), line },
  });
});

test('--set takes JSON or else text', () => {
  expect(parseOverride('name=123')).toEqual({ name: '123' });
  expect(parseOverride('defines=A=1,2')).toEqual({ defines: ['A=1,2'] });
  expect(parseOverride('files.a.b.cu.cuda.fastMath=true')).toEqual({
    files: { 'a.b.cu': { cuda: { fastMath: true } } },
  });
  for (const bad of ['cuda.maxRegisters=lots', 'cuda.nope=1', 'defines', '__proto__.polluted=1']) {
    expect(() => parseOverride(bad)).toThrow(/^--set /);
  }
});
