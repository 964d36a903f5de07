import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run, TestProject } from '../../../testing/project';
import { hasNvcc, hasProgram } from '../../../testing/tools';
import { check } from '../../check/check';
import { Codebase } from '../../language/codebase';
import { findOwner } from '../../project/owner';

const KERNEL = `#include "scale.h"
__global__ void scale(int *value) { *value *= SCALE; }
int scaled(int value) {
  int *device;
  cudaMalloc(&device, 4);
  cudaMemcpy(device, &value, 4, cudaMemcpyHostToDevice);
  scale<<<1, THREADS>>>(device);
  cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost);
  return value;
}
`;

const FILES = {
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.18)
project(demo CXX CUDA)
set(CMAKE_CUDA_FLAGS -lineinfo)
add_subdirectory(kernels)
add_executable(app app/main.cpp)
set_property(TARGET app PROPERTY LINKER_LANGUAGE CUDA)
target_link_libraries(app kernels)
add_executable(other app/other.cpp)
`,
  'kernels/CMakeLists.txt': `add_library(kernels STATIC scale.cu)
target_include_directories(kernels PUBLIC include)
target_compile_definitions(kernels PRIVATE SCALE=3 THREADS=1)
`,
  'kernels/include/scale.h': 'int scaled(int value);\n',
  'kernels/scale.cu': KERNEL,
  'app/main.cpp': '#include <stdio.h>\n#include "scale.h"\nint main() { printf("%d", scaled(2)); }\n',
  'app/other.cpp': 'int main() {}\n',
};

describe.skipIf(!hasProgram('cmake'))('a CMake project', () => {
  test.skipIf(!hasNvcc)('is built by CMake, checked, and run on the CPU device', async () => {
    const project = new TestProject(FILES);
    const [source, before] = [project.path('kernels/scale.cu'), fs.readdirSync(project.folder)];
    expect((await project.build()).diagnostics).toMatchObject([
      { code: 'usage', message: expect.stringContaining('app, other') },
    ]);
    expect(await findOwner(project.path('app/main.cpp'), project.folder)).toBe(project.folder);

    const request = { target: project.folder, preferred: source };
    const kernels = [{ name: 'scale', file: source, line: 2 }];
    expect(await project.build(request)).toMatchObject({
      ok: true,
      diagnostics: [],
      kernels,
      output: expect.stringMatching(/tree.app$/),
    });
    expect(await project.build(request)).toMatchObject({ ok: true, kernels, rebuilt: [] });
    expect((await run((await project.build({ ...request, device: 'cpu' })).output ?? '', [])).stdout).toBe('6');

    project.write({ 'kernels/CMakeLists.txt': FILES['kernels/CMakeLists.txt'].replace('THREADS=1', 'THREADS=2048') });
    const { diagnostics } = await check({ ...request, files: [source] });
    expect(diagnostics[0]).toMatchObject({ file: source, line: 7, code: 'launch-threads' });

    project.write({ 'kernels/scale.cu': KERNEL.replace('SCALE;', 'missing;') });
    expect(await project.build(request)).toMatchObject({
      ok: false,
      diagnostics: [{ file: source, line: 2, severity: 'error' }],
    });
    expect(fs.readdirSync(project.folder)).toEqual(before);
  });

  test.skipIf(!hasNvcc)('is offered no fix in properties that CMake would ignore', async () => {
    const project = new TestProject({
      'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.18)\nproject(a CXX)\nadd_executable(a a.cpp)\n',
      'a.cpp': '#include "size.h"\n',
      'include/size.h': '',
    });
    const [first] = (await project.build()).diagnostics;
    expect(first).toMatchObject({ line: 1, cause: expect.stringContaining('size.h') });
    expect(first?.quickFixes).toBeUndefined();
  });

  test.skipIf(!hasNvcc)('is offered newer architectures for those that the toolkit has dropped', async () => {
    const project = new TestProject(
      {
        'CMakeLists.txt': `project(a CUDA)
# Once sm_20.
set(CMAKE_CUDA_FLAGS "-gencode arch=compute_30,code=sm_30")
add_executable(a a.cu)
set_target_properties(a PROPERTIES CUDA_ARCHITECTURES "35;80" CXX_STANDARD 17)
`,
        'a.cu': 'int main() {}',
      },
      'plain',
    );
    const [fix] = (await project.build()).diagnostics.flatMap(({ quickFixes = [] }) => quickFixes);
    expect(fix?.changes).toMatchObject([
      { line: 3, after: expect.stringMatching(/compute_([5-7]\d),code=sm_\1/) },
      { line: 5, after: expect.stringMatching(/"[5-7]\d;80" CXX_STANDARD 17\)/) },
    ]);
  });

  test("has CMake's own errors at their line", async () => {
    const project = new TestProject({
      'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.18)\nproject(a NONE)\nadd_program(a)\n',
    });
    const message = 'Unknown CMake command "add_program".';
    expect((await project.build()).diagnostics).toMatchObject([
      { file: project.path('CMakeLists.txt'), line: 3, message },
    ]);
  });

  test.for<[string, Record<string, string | Buffer>, RegExp]>([
    ['CR line ends', { 'CMakeLists.txt': 'cmake_minimum_required(VERSION 3.18)\rproject(a NONE)\r' }, /CR alone/],
    [
      'CR line ends after a comment',
      { 'CMakeLists.txt': 'project(a NONE)\ninclude(b.cmake)\n', 'b.cmake': '# Options\rset(FAST ON)\r' },
      /CR alone/,
    ],
    ['UTF-16', { 'CMakeLists.txt': Buffer.from('\uFEFFproject(a NONE)\n', 'utf16le') }, /Byte-Order-Mark/],
    ['a byte order mark', { 'CMakeLists.txt': '\uFEFFproject(a NONE)\nmessage(FATAL_ERROR read)\n' }, /^read$/],
  ])('with %s is not taken for something else', async ([, files, message]) => {
    const project = new TestProject({ ...files, 'a.cpp': 'int main() {}' });
    expect((await project.build()).diagnostics).toMatchObject([
      { file: project.path(Object.keys(files).at(-1) ?? ''), message: expect.stringMatching(message) },
    ]);
  });

  test.skipIf(!hasNvcc)('is configured with the preset that suits, or that is named', async () => {
    const preset = (name: string, cacheVariables: object, more = {}) => ({ name, cacheVariables, ...more });
    const presets = (value: string) => ({
      version: 4,
      configurePresets: [
        preset('elsewhere', { VALUE: '1' }, { condition: { type: 'const', value: false } }),
        preset('x64-debug', { VALUE: '2', CMAKE_CUDA_ARCHITECTURES: '86' }),
        preset('default', { VALUE: value }, { binaryDir: '${sourceDir}/out' }),
      ],
    });
    const project = new TestProject({
      'CMakeLists.txt': 'project(a NONE)\nmessage(FATAL_ERROR "${VALUE},${CMAKE_CUDA_ARCHITECTURES}")\n',
      'CMakePresets.json': { version: 4, include: ['more.json'] },
      'more.json': presets('3'),
    });
    const said = async (cmake = {}, configuration?: string, cuda = {}) =>
      (await project.build({ overrides: [{ cmake, cuda }], configuration })).diagnostics[0]?.message;
    expect(await said()).toBe('3,');
    expect(await said({}, 'Debug')).toBe('2,86');
    expect(await said({ preset: 'x64-debug' }, 'Release', { architectures: ['sm_80'] })).toMatch(/^2,80/);
    expect(await said({ preset: 'none' })).toMatch(/^,\d/);
    expect(await said({ preset: 'elsewhere' })).toContain('Choose from: x64-debug, default, none.');

    project.write({
      'CMakeLists.txt': 'project(a CXX)\nadd_executable(a a.cpp)\nadd_definitions(-DVALUE=0${VALUE})\n',
      'a.cpp': 'int main() { return VALUE; }',
    });
    for (const value of [4, 5]) {
      project.write({ 'more.json': presets(`${value}`) });
      const { output } = JSON.parse((await project.cli(['build', '.', '--json'])).stdout);
      expect((await run(output, [])).status).toBe(value);
    }
    project.write({ 'more.json': '{' });
    expect(await said()).toContain('Could not read presets');
    expect(fs.existsSync(project.path('out'))).toBe(false);
  });

  test.for(
    Object.entries({
      Absent: 'find_package(Absent REQUIRED)',
      PNG: 'find_package(PNG 99 REQUIRED)',
      cublas: 'add_executable(a a.cpp)\ntarget_link_libraries(a CUDA::cublas)',
      cufft: `find_library(CUDA_cufft_LIBRARY absent)
      mark_as_advanced(CUDA_cufft_LIBRARY)
      add_executable(a a.cpp)
      target_link_libraries(a \${CUDA_cufft_LIBRARY})`,
    }),
  )('says what to install if %s is missing', async ([name, commands]) => {
    const lists = `cmake_minimum_required(VERSION 3.18)\nproject(a CXX)\n${commands}\n`;
    const { diagnostics } = await new TestProject({ 'CMakeLists.txt': lists, 'a.cpp': '' }).build();
    expect(diagnostics).toMatchObject([{ fix: expect.stringContaining(`development package of ${name}`) }]);
  });

  test('gives the editor its defines, and is not run before it is trusted', async () => {
    const lists =
      'project(a CXX)\nfile(WRITE "${CMAKE_SOURCE_DIR}/ran" "")\nadd_executable(a a.cpp)\nadd_definitions(-DOWN=1)\n';
    const project = new TestProject({ 'CMakeLists.txt': lists, 'a.cpp': 'int main() {}' });
    for (const isTrusted of [false, true]) {
      const { settings } = await new Codebase(project.folder, new Map(), { isTrusted }).contextOf(
        project.path('a.cpp'),
      );
      expect([settings.defines.includes('OWN=1'), fs.existsSync(project.path('ran'))]).toEqual([isTrusted, isTrusted]);
    }
  });
});
