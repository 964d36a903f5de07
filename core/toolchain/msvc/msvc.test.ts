/** Windows planning, on any host. */
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { TestProject } from '../../../testing/project';
import { commandLines } from '../../build/command-lines';
import { prepareBuild } from '../../build/prepare';
import { parseLogLine } from '../../diagnostics/parse-log';
import { formatCommand } from '../../process/quoting';
import { decodeConsoleOutput, parseCodePage } from '../../process/windows';
import { identifyCompiler, probeCompiler, type HostCompiler } from '../host-compiler';
import { parseHostLimits } from '../host-limits';
import { msvcRefusal } from '../pairing';
import { linkerOf } from './flags';
import { compilerOf, listCompilers, parseInstallations, toolsetOf, vswhereCommand } from './visual-studio';

const COMMUNITY = 'C:\\Program Files\\Microsoft Visual Studio\\2022\\Community';
const BUILD_TOOLS = 'D:\\工具\\BuildTools';
const msvc = (version: string): HostCompiler => ({
  family: 'msvc',
  program: compilerOf(COMMUNITY, version),
  banner: '',
  version,
});

test('toolsets of all installations are listed newest first, and each knows its vcvarsall', () => {
  const output = JSON.stringify([
    { instanceId: 'a', installationPath: BUILD_TOOLS, displayName: 'Visual Studio 生成工具 2019' },
    { instanceId: 'b', installationPath: COMMUNITY, displayName: 'Visual Studio Community 2022' },
  ]);
  const versionsIn = (folder: string) =>
    folder.startsWith(COMMUNITY) ? ['14.39.33519', '14.44.35207'] : ['14.29.30133'];
  const found = listCompilers(parseInstallations(`\uFEFF${output}\r\n`), versionsIn);
  expect(found.map(({ version }) => version)).toEqual(['14.44.35207', '14.39.33519', '14.29.30133']);
  expect(found[2]?.program).toBe(`${BUILD_TOOLS}\\VC\\Tools\\MSVC\\14.29.30133\\bin\\Hostx64\\x64\\cl.exe`);
  expect(toolsetOf(found[2]?.program ?? '')).toEqual({
    version: '14.29.30133',
    vcvars: `${BUILD_TOOLS}\\VC\\Auxiliary\\Build\\vcvarsall.bat`,
  });
  expect(parseInstallations('Error 0x57: Unknown parameter')).toEqual([]);
  expect(vswhereCommand({ 'ProgramFiles(x86)': 'E:\\P' }).program).toBe(
    'E:\\P\\Microsoft Visual Studio\\Installer\\vswhere.exe',
  );
});

test.for([
  ['_MSC_VER < 1910 || _MSC_VER >= 1940', ['14.39.33519', '14.29.30133']],
  ['_MSC_VER < 1920 || _MSC_VER >= 1950', ['14.44.35207', '14.39.33519', '14.29.30133']],
  ['_MSC_VER < 1700 || _MSC_VER > 1929', ['14.29.30133']],
] as const)('a toolkit whose header refuses %s takes %j', ([condition, expected]) => {
  const hostLimits = parseHostLimits(`#if ${condition}\n`);
  const all = ['14.50.35717', '14.44.35207', '14.39.33519', '14.29.30133'];
  expect(all.filter((version) => !msvcRefusal({ hostLimits }, msvc(version)))).toEqual(expected);
});

test('cl is recognised in any language, and refused if it is for x86 or too old', async () => {
  const identify = (banner: string) => identifyCompiler('C:\\portable\\cl.exe', banner);
  expect(identify('用于 x64 的 Microsoft (R) C/C++ 优化编译器 19.29.30159 版\n')).toEqual({
    host: expect.objectContaining({ family: 'msvc', version: '19.29.30159' }),
  });
  expect(identify('Microsoft (R) C/C++ Optimizing Compiler Version 19.44.35207 for x86').fault?.code).toBe(
    'msvc-32-bit',
  );
  expect((await probeCompiler(msvc('14.16.27023').program, {})).fault?.code).toBe('compiler-too-old');
});

test('between escaped quotes, what cmd would act on is escaped for it', () => {
  expect(formatCommand({ program: 'cl', args: ['/DA="x&y"'] }, 'win32')).toBe(String.raw`cl "/DA=\"x^&y\""`);
});

test('the linker comes from beside the compiler', () => {
  expect(['C:\\cl\\CL.EXE', 'C:\\LLVM\\clang-cl.exe', '/usr/bin/clang-cl-19'].map(linkerOf)).toEqual([
    'C:\\cl\\link.EXE',
    'C:\\LLVM\\lld-link.exe',
    '/usr/bin/lld-link-19',
  ]);
});

test.for([
  ['活动代码页: 936', 'a.cpp(3,5): error C2065: “表”: 未声明的标识符'],
  ['Aktive Codepage: 850.', 'a.cpp(3,5): error C2065: "Größe": nichtdeklarierter Bezeichner'],
  ['現在のコード ページ: 932', "a.cpp(3,5): error C2065: '表': 定義されていない識別子です。"],
] as const)('with %s, messages are decoded beside quoted UTF-8 source, and parsed', ([chcp, message]) => {
  const codePage = parseCodePage(`${chcp}\r\n`);
  const bytes = Buffer.concat([iconv.encode(`${message}\n`, `cp${codePage}`), Buffer.from('  int π;')]);
  const [first = '', second] = decodeConsoleOutput(bytes, () => codePage).split('\n');
  expect([first, second]).toEqual([message, '  int π;']);
  expect(parseLogLine(first)).toMatchObject({ line: 3, severity: 'error', code: 'C2065' });
});

async function plan(sheet: object, version = '13.0') {
  const project = new TestProject({ 'k.cu': '', 'main.cpp': 'int main() {}', 'warpbench.json': sheet }, 'plain');
  const toolkit = {
    nvcc: 'nvcc.exe',
    root: 'C:\\CUDA',
    version,
    includeDirs: [],
    libraryDirs: [],
    architectures: [75],
  };
  const toolchain = { platform: 'win32' as const, environment: {}, host: msvc('14.44.35207'), toolkit, gpus: [] };
  const { steps } = await prepareBuild({ target: project.folder, toolchain });
  const [cuda = '', host = '', link = ''] = steps.map((step) => commandLines(step, 'win32').join('\n'));
  return { cuda, host, link };
}

test('the conforming preprocessor is turned on for the toolkits that need it, unless the user turns it off', async () => {
  expect((await plan({})).cuda).not.toContain('/Zc:preprocessor');
  const { cuda, host } = await plan({}, '13.2');
  for (const command of [cuda, host]) expect(command).toContain('/Zc:preprocessor');
  expect((await plan({ host: { extraFlags: ['/Zc:preprocessor-'] } }, '13.2')).host).not.toMatch(/preprocessor\s/);
});

test('the source character set is that of the copies which cl reads', async () => {
  expect((await plan({})).host).toContain(' /utf-8 ');
  const { host } = await plan({ host: { extraFlags: ['/source-charset:gbk', '/execution-charset:gbk'] } });
  expect(host.match(/\/(utf-8|\w+-charset:\S+)/g)).toEqual(['/source-charset:utf-8', '/execution-charset:gbk']);
});

test('a second C runtime is refused in a file, and kept out of the link', async () => {
  for (const sheet of [
    { files: { 'main.cpp': { host: { extraFlags: ['-MT'] } } } },
    { cuda: { extraFlags: ['-Xcompiler=/MTd'] } },
  ])
    await expect(plan(sheet)).rejects.toMatchObject({ code: 'runtime-mismatch' });
  expect((await plan({ host: { extraFlags: ['/MD'] } })).link).toContain('/NODEFAULTLIB:libcmt.lib');
  expect((await plan({ host: { runtime: 'MT' } })).link).not.toContain('/NODEFAULTLIB');
});
