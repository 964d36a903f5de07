import fs from 'node:fs';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { run, TestProject } from '../../testing/project';
import { hasNvcc } from '../../testing/tools';
import { parseOverride } from '../project/overrides';

// These programs launch nothing, so what nvcc builds runs without a GPU.
describe.for([
  { device: 'cpu', usable: true },
  { device: 'gpu', usable: hasNvcc },
])('building for the $device', ({ device, usable }) => {
  const it = test.skipIf(!usable);

  async function built(project: TestProject, ...assignments: string[]) {
    const result = await project.build({ device, overrides: assignments.map(parseOverride) });
    expect(result.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    const own = result.rebuilt.filter((label) => /\.\w+$/.test(label)).toSorted();
    return { ...result, own, stdout: (await run(result.output, [])).stdout };
  }

  it('rebuilds exactly what an edit reaches', async () => {
    const project = new TestProject({
      'main.cu': '#include <stdio.h>\n#include "a.h"\nint b();\nint main() { int unused; printf("%d %d", A, b()); }',
      'a.h': '#define A 1\n',
      'b.cpp': '#define NAME <b.h>\n#include NAME\nint b() { return B; }',
      'far/b.h': '#define B 2\n',
      'warpbench.json': { includeDirs: ['near', 'far'], host: { warnings: 'more' } },
    });
    const first = await built(project);
    expect(first).toMatchObject({ own: ['b.cpp', 'main.cu'], stdout: '1 2' });
    expect(first.diagnostics).toMatchObject([
      { severity: 'warning', line: 4, message: expect.stringMatching(/unused/) },
    ]);
    expect(await built(project)).toMatchObject({ rebuilt: [], diagnostics: first.diagnostics });
    project.write({ 'far/b.h': '#define B 3\n' });
    expect(await built(project)).toMatchObject({ own: ['b.cpp'], stdout: '1 3' });
    project.write({ 'b.cpp': '#include <b.h>\nint b() { return B; }' });
    await built(project);
    project.write({ 'near/b.h': '#define B 4\n' });
    expect(await built(project)).toMatchObject({ own: ['b.cpp'], stdout: '1 4' });
    fs.rmSync(first.output);
    expect(await built(project)).toMatchObject({ rebuilt: ['link'], stdout: '1 4' });
  });

  it('passes paths and values on as text', async () => {
    const value = "a,b $HOME `touch pwned` '; 中";
    const project = new TestProject(
      {
        'k $(x), `y`.cu': '#include <stdio.h>\n#include <v.h>\nint main() { printf("%s|%d|%s", TEXT, V, __FILE__); }',
        'inc, "$a"/v.h': '#define V 7\n',
        'warpbench.json': { includeDirs: ['inc, "$a"'], defines: [`TEXT="${value}"`] },
      },
      "我的 $PATH's `id`, (1)",
    );
    expect((await built(project)).stdout).toBe(`${value}|7|${project.path('k $(x), `y`.cu')}`);
  });

  it('reads sources as Windows users save them', async () => {
    const project = new TestProject({
      // In GBK the comment's last byte is a backslash.
      'main.cu': iconv.encode(
        '#include <stdio.h>\r\n#include "Sub\\Wide.H"\r\nint main() {\r\n  // 计算每个像素的颜色，然后显示结果：功能與誠\r\n  printf("计算%s", WIDE);\r\n}\r\n\x1a',
        'gbk',
      ),
      'sub/wide.h': iconv.encode('#define WIDE "é"\r\n', 'utf-16le', { addBOM: true }),
    });
    expect((await built(project)).stdout).toBe('计算é');
  });

  it('reads the repaired copy of a header that a macro names', async () => {
    const header = (name: string) => iconv.encode(`#pragma once\nconst char *${name} = "计算结果";\n`, 'gbk');
    const project = new TestProject({
      'src/main.cu': `#include <stdio.h>
        #include "beside.h"
        #include <far.h>
        #include "sub/picks.h"
        #define QUOTED(name) #name
        #define FAR <far.h>
        #define ABOVE "../above.h"
        #include QUOTED(beside.h)
        #include FAR
        #include ABOVE
        #include "sub/picked.h"
        int main() { printf("%s %s %s %s", beside, far, above, picked); }`,
      'src/beside.h': header('beside'),
      'src/sub/picks.h': '#pragma once\n#include PICKED\n',
      'src/sub/picked.h': header('picked'),
      'include/far.h': header('far'),
      'above.h': header('above'),
      'warpbench.json': {
        sources: ['src/*.cu'],
        includeDirs: ['include'],
        defines: ['PICKED="picked.h"'],
        sourceEncoding: 'gbk',
      },
    });
    expect((await built(project)).stdout).toBe('计算结果 计算结果 计算结果 计算结果');
  });

  it('places compiler and linker errors in the real files, and leaves no stale program', async () => {
    const project = new TestProject({ 'main.cu': 'int main() {}\n' }, 'a "quoted" folder');
    const { output } = await built(project);
    project.write({ 'main.cu': '#include "k.cuh"\nint main() {}\n', 'k.cuh': '\n__global__ void k() { nope = 1; }\n' });
    const errors = async () => (await project.build({ device })).diagnostics.filter((it) => it.severity === 'error');
    expect(await errors()).toMatchObject([
      { file: project.path('k.cuh'), line: 2, message: expect.stringMatching(/nope/) },
    ]);
    expect(fs.existsSync(output)).toBe(false);
    project.write({ 'main.cu': 'int missing(int);\nint main() {\n  return missing(1);\n}\n' });
    expect(await errors()).toMatchObject([
      { file: project.path('main.cu'), line: 3, message: expect.stringMatching(/missing\(int\)/) },
    ]);
  });

  it('honours a pasted command line, and notices changes to what it names', async () => {
    const project = new TestProject({
      'main.cu': `#include <omp.h>\n#include <stdio.h>\n#include <v.h>\nextern "C" { int f(); int g(); int h(); }
        int main() { printf("%d %ld %d %d", V, __cplusplus / 100, f() + g() + h(), omp_get_max_threads() > 0); }`,
      'far/v.h': '#define V 1\n',
      'warpbench.json': {
        cuda: { extraFlags: ['-I', 'near', '-Ifar', '-std', 'c++20', '-Xcompiler', '-fopenmp', '-Llib', '-lf'] },
        link: { libraries: ['cudart', 'libg.a'], extraFlags: ['-L', 'lib', '-lh'] },
      },
    });
    const archive = async (name: string, value: number) => {
      project.write({ [`lib/${name}.c`]: `int ${name}() { return ${value}; }` });
      await run('g++', ['-c', '-xc', `${name}.c`], { cwd: project.path('lib') });
      await run('ar', ['rcs', `lib${name}.a`, `${name}.o`], { cwd: project.path('lib') });
    };
    await Promise.all([archive('f', 100), archive('g', 20), archive('h', 3)]);
    expect((await built(project)).stdout).toBe('1 2020 123 1');
    await archive('h', 4);
    expect((await built(project)).stdout).toBe('1 2020 124 1');
    project.write({ 'near/v.h': '#define V 2\n' });
    expect((await built(project)).stdout).toBe('2 2020 124 1');
  });

  it('lets two builds of one project run at once', async () => {
    const project = new TestProject({ 'main.cpp': '#include <stdio.h>\nint main() { puts("one"); }' });
    const results = await Promise.all([built(project), built(project)]);
    expect(results.map(({ stdout }) => stdout)).toEqual(['one\n', 'one\n']);
    expect(results.flatMap(({ own }) => own)).toEqual(['main.cpp']);
  });
});

test.skipIf(!hasNvcc)('an nvcc option that a shell would act on is refused', async () => {
  const project = new TestProject({ 'a.cu': '', 'warpbench.json': { cuda: { extraFlags: ['-arch', '`id`'] } } });
  expect((await project.build()).diagnostics).toMatchObject([{ code: 'unsafe-flag' }]);
});
