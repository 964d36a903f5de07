/** Names and values that mean something to a shell or to the generated language must come out as they went in. */
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { run, TestProject } from '../../testing/project';
import { findNumpyPython, hasOctave, hasProgram } from '../../testing/tools';
import { exportCMake } from './cmake/export';
import { exportBuildScript } from './matlab/export-script';

const VALUE = `a;b #c \${X} $<1:y> @Z@ [d] ]] %s '' """ \\n \`: > ran\` $HOME */ 中`;
const DEFINE = `TEXT=${JSON.stringify(VALUE)}`;
const NAME = `a"""b'c * %d #e`;
const SOURCE = "it's #1 (%d) 中.cpp";

const python = findNumpyPython();

test('in the export header, and in what a program is started with', async () => {
  const project = new TestProject({
    'lib/warpbench.json': { name: NAME, kind: 'sharedLibrary', defines: [DEFINE] },
    [`lib/${SOURCE}`]: '#include "a_b_c_d_e_export.h"\nA_B_C_D_E_API const char *text() { return TEXT; }',
    'main.cpp': `#include <stdio.h>
#include <stdlib.h>
extern "C" const char *text();
int main(int, char **words) { printf("%s\\n%s\\n%s", text(), words[1], getenv("V")); }`,
    'warpbench.json': { references: ['lib'], run: { arguments: [VALUE], environment: { V: VALUE } } },
  });
  const { stdout, stderr } = await project.cli(['run', '.', '--device=cpu']);
  expect(stdout.split('\n'), stderr).toEqual([VALUE, VALUE, VALUE]);
});

test.skipIf(!python)('in a Python module', async () => {
  const project = new TestProject({
    'warpbench.json': { name: NAME, kind: 'sharedLibrary', defines: [DEFINE] },
    [SOURCE]: 'extern "C" const char *text(int unused /* """ \\N \\x */) { return TEXT; }',
  });
  const { stderr } = await project.cli(['export', 'python', '.', '--device=cpu']);
  const script = 'import a_b_c_d_e as module; print(module.text(0)); print(module.__doc__)';
  const printed = await run(python ?? '', ['-W', 'error', '-c', script], { cwd: project.folder });
  expect(printed.stdout.split('\n').slice(0, 2), stderr + printed.stderr).toEqual([
    VALUE,
    expect.stringContaining(NAME),
  ]);
});

test.skipIf(!hasOctave)('in a MATLAB build script', async () => {
  const project = new TestProject({
    'warpbench.json': { name: NAME, kind: 'mex', defines: [DEFINE], includeDirs: ["it's ... %here"] },
    [SOURCE]: '',
    'mexcuda.m': "function mexcuda(varargin)\nprintf('%s\\n', varargin{:});\nend",
  });
  await exportBuildScript({ target: project.folder });
  const { stdout, stderr } = await run('octave-cli', ['--eval', 'build_a_b_c_d_e'], { cwd: project.folder });
  expect(stdout.split('\n'), stderr).toEqual(
    expect.arrayContaining([`-D${DEFINE}`, project.path(SOURCE), `-I${project.path("it's ... %here")}`]),
  );
});

test.skipIf(!hasProgram('cmake'))('in a CMakeLists.txt', async () => {
  const project = new TestProject(
    {
      'warpbench.json': {
        name: "it's (1)",
        defines: [DEFINE, 'OPEN="["', 'LAST=1'],
        files: { [SOURCE]: { filter: VALUE } },
      },
      [SOURCE]: '#include <stdio.h>\nint main() { printf("%s|%s|%d", TEXT, OPEN, LAST); }',
    },
    'project',
  );
  await exportCMake({ target: project.folder });
  for (const args of [
    ['-S', '.', '-B', 'tree', '-G', 'Ninja'],
    ['--build', 'tree'],
  ]) {
    const { status, stdout, stderr } = await run('cmake', args, { cwd: project.folder });
    expect(status, stdout + stderr).toBe(0);
  }
  expect((await run(project.path("tree/it's (1)"), [])).stdout).toBe(`${VALUE}|[|1`);
  expect(fs.existsSync(project.path('tree/ran'))).toBe(false);
});
