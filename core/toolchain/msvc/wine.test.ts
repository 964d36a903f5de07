/** Runs the vcvars capture and Windows quoting under Wine's cmd. The script stands in for Visual Studio's. */
import { describe, expect, test } from 'vitest';
import { TestProject } from '../../../testing/project';
import { hasWine, wineEnvironment } from '../../../testing/wine';
import { formatCommand } from '../../process/quoting';
import { runTool } from '../../process/run-tool';
import { throughConsole } from '../../process/windows';
import { applyChange, parseCapture, vcvarsCall } from './vcvars';

const INSTALLATION = 'Program Files (x86)/R&D 100% 工具^/VC/Auxiliary/Build';
const batch = (...lines: string[]) => ['@echo off', ...lines, ''].join('\r\n');

const SETS_UP = [
  'echo ** Visual Studio Developer Command Prompt',
  'set "ARGUMENTS=%*"',
  'set "VCINSTALLDIR=%~dp0"',
  'set "PATH=C:\\MSVC\\bin;%PATH%"',
  'set "LIB=C:\\MSVC\\lib;%LIB%"',
  'set "TMP=C:\\elsewhere"',
  'set "EQUATION=a=b"',
];

async function capture(script: string, inherited: Record<string, string> = {}) {
  const project = new TestProject({ [`${INSTALLATION}/vcvarsall.bat`]: script }, 'plain');
  const toolset = { version: '14.39.33519', vcvars: `Z:${project.path(INSTALLATION)}/vcvarsall.bat` };
  const before = { Path: 'C:\\mine', TMP: 'C:\\tmp', SECRET: 'hunter2', ...inherited };
  const { command, workingDirectory, environment, decode } = vcvarsCall(toolset, before);
  const { log } = await runTool(
    { program: 'wine', args: [command.program, ...command.args] },
    {
      environment: { ...environment, PATH: process.env.PATH, HOME: process.env.HOME, ...(await wineEnvironment()) },
      workingDirectory: workingDirectory.slice('Z:'.length),
      decode,
    },
  );
  return { before, result: parseCapture(log, environment) };
}

describe.skipIf(!hasWine)("under Wine's cmd", () => {
  test('the x64 environment is captured from an awkward folder, and replaces that of an x86 prompt', async () => {
    const script = batch(...SETS_UP, 'set "INCLUDE=C:\\MSVC\\include;C:\\Kits\\ucrt;%INCLUDE%"');
    const { before, result } = await capture(script, { VSCMD_VER: '17.0', Lib: 'C:\\MSVC\\lib\\x86' });
    if ('fault' in result) return expect.unreachable(JSON.stringify(result));
    expect(JSON.stringify(result)).not.toContain('hunter2');
    expect(applyChange(before, result.change)).toMatchObject({
      ARGUMENTS: expect.stringMatching(/^x64 -vcvars_ver=14\.39\.33519 ?$/),
      VCINSTALLDIR: expect.stringMatching(/R&D 100.* 工具\^/),
      PATH: expect.stringMatching(/^C:\\MSVC\\bin;.*C:\\mine$/),
      INCLUDE: 'C:\\MSVC\\include;C:\\Kits\\ucrt',
      LIB: 'C:\\MSVC\\lib',
      TMP: 'C:\\tmp',
      EQUATION: 'a=b',
      SECRET: 'hunter2',
    });
  });

  test.for([
    ['vcvars-failed', batch('echo [ERROR:vcvars.bat] Toolset directory was not found.'), 'Toolset directory'],
    ['vcvars-failed', batch('echo [ERROR:vcvarsall.bat] Invalid argument', 'exit /b 1'), 'Invalid argument'],
    ['no-windows-sdk', batch(...SETS_UP, 'set "INCLUDE=C:\\MSVC\\include"'), 'Developer Command Prompt'],
  ] as const)('a script that does not set up the tools gives %s', async ([code, script, evidence]) => {
    expect((await capture(script)).result).toMatchObject({
      fault: { code, evidence: expect.stringContaining(evidence) },
    });
  });

  test('a command that is shown for copying, or given a console, keeps its arguments', async () => {
    // Wine's cmd passes carets on to programs, so the odd quote, after which they would be needed, comes last.
    const args = [
      'plain',
      'two words',
      '/DTEXT="a b"',
      'C:\\my dir\\',
      '',
      'R&D',
      'a|b',
      '(x86)',
      '<>',
      'back\\\\"slash',
    ];
    const project = new TestProject(
      {
        'echo.c': `int __getmainargs(int *, char ***, char ***, int, int *), puts(const char *);
        void exit(int);
        void start(void) { int count, mode = 0; char **words, **variables;
          __getmainargs(&count, &words, &variables, 0, &mode);
          for (int index = 1; index < count; index++) puts(words[index]);
          exit(0); }`,
        'msvcrt.def': 'LIBRARY msvcrt.dll\nEXPORTS\n__getmainargs\nputs\nexit\n',
        'pasted.bat': batch(formatCommand({ program: '.\\my program.exe', args }, 'win32')),
      },
      'plain',
    );
    const options = { environment: { ...process.env, ...(await wineEnvironment()) }, workingDirectory: project.folder };
    const tool = (program: string, ...words: string[]) => runTool({ program, args: words }, options);
    await tool('clang', '--target=x86_64-pc-windows-msvc', '-fno-builtin', '-c', 'echo.c', '-o', 'echo.obj');
    await tool('lld-link', '/machine:x64', '/def:msvcrt.def', '/out:msvcrt.lib');
    await tool('lld-link', 'echo.obj', 'msvcrt.lib', '/entry:start', '/subsystem:console', '/out:my program.exe');
    expect((await tool('wine', 'cmd', '/c', 'pasted.bat')).log).toBe(`${args.join('\n')}\n`);

    const script = 'C:\\R&D (x86)\\cli.cjs';
    const command = { program: `Z:${project.path('my program.exe')}`, args: [script, '& echo run'] };
    const started = throughConsole(command, options.environment);
    const { log } = await runTool(
      { program: 'wine', args: [started.program, ...started.args] },
      { ...options, environment: started.environment },
    );
    expect(log).toBe(`${script}\n`);
  });
});

test('the command line takes the words that went past cmd', async () => {
  const project = new TestProject();
  const name = 'a%OS% & !b! "c';
  const { environment } = throughConsole({ program: '', args: ['cli.cjs', 'new', 'julia', name] }, {});
  expect(await project.cli([], { env: environment })).toMatchObject({ status: 0 });
  expect(project.read(`${name}/julia.cu`)).toContain('__global__');
});
