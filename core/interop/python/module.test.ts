import { describe, expect, test } from 'vitest';
import { BUILD_DEVICES } from '../../../testing/both-devices';
import { run, TestProject } from '../../../testing/project';
import { findNumpyPython } from '../../../testing/tools';
import { createProject } from '../../project/templates';
import { buildPythonModule } from './module';

const python = findNumpyPython();

/** Each expression's value or exception, as Python prints it. */
async function evaluate(
  folder: string,
  module: string,
  expressions: string[],
): Promise<Record<string, string | undefined>> {
  const script = `import sys, typing, numpy as np, ${module} as m
ones = np.ones((4, 4), np.float32)
for expression in sys.argv[1:]:
    try: print(eval(expression))
    except Exception as error: print(f"{type(error).__name__}: {error}")`;
  const { stdout, stderr } = await run(python ?? '', ['-c', script, ...expressions], { cwd: folder });
  expect(stderr).not.toContain('Traceback');
  return Object.fromEntries(expressions.map((expression, index) => [expression, stdout.split('\n')[index]]));
}

const expectAll = async (folder: string, module: string, cases: Record<string, unknown>) =>
  expect(await evaluate(folder, module, Object.keys(cases))).toEqual(cases);
const starting = (text: string) => expect.stringMatching(`^${text}`);

describe.skipIf(!python).for(BUILD_DEVICES)('a Python module for the $device', ({ device, builds, runs }) => {
  test.skipIf(!builds)('calls the kernel, and checks its arguments first', async () => {
    const project = new TestProject();
    await createProject('library', project.folder);
    const { stdout } = await project.cli(['export', 'python', '.', `--device=${device}`, '--out=shipped', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, output: project.path('shipped/matrix.py'), diagnostics: [] });
    const working = {
      'm.matrixScale(ones, 2).tolist() == [[2] * 4] * 4': 'True',
      'm.matrixScale(ones[:2], 3, output=ones[2:]).base is ones, ones.sum()': starting('.True, .*32.0'),
    };
    await expectAll(project.path('shipped'), 'matrix', {
      ...(runs ? working : { 'm.matrixScale(ones, 2)': starting('CudaError: matrixScale: .*cudaError') }),
      'm.matrixScale(np.ones((4, 4)), 2)': starting('TypeError: input must have dtype float32, not float64'),
      'm.matrixScale(ones.T[:3], 2)': starting('ValueError: input must be C-contiguous'),
      'm.matrixScale([1], 2)': starting('TypeError: input must be a NumPy array'),
      'm.matrixScale(ones[0], 2)': starting('ValueError: input must have shape'),
      'm.matrixScale(ones, 2, output=ones[1:])': 'ValueError: output must have shape (4, 4), not (3, 4).',
      'm.matrixErrorString(2**40)': starting('OverflowError'),
      'm.matrixScale(ones, 1e40)': starting('OverflowError: factor'),
      'm.matrixErrorString(1.5)': starting('TypeError: code must be an integer'),
      'sorted(typing.get_type_hints(m.matrixScale))': "['factor', 'input', 'output', 'return']",
    });
  });

  test.skipIf(!runs)('binds old DLL code and handles, and raises for a launch that nobody checked', async () => {
    const project = new TestProject({
      'old.cu': `#include <stdint.h>
        #include <string.h>
        #define DLL extern "C" __declspec(dllexport)
        typedef float real;
        struct Filter { int taps; };
        __global__ void nothing() {}
        DLL void launch(unsigned threads) { nothing<<<1, threads>>>(); cudaDeviceSynchronize(); }
        DLL real sum(const real in[], size_t n) { real total = 0; while (n--) total += in[n]; return total; }
        extern "C" {
        void fill(uchar4 *pixels /* out [n] */, int n, uint8_t lambda) { memset(pixels, lambda, 4 * n); }
        cudaError_t create(Filter **made /* out */, const char *name) { *made = new Filter{(int)strlen(name)}; return cudaSuccess; }
        bool taps(const Filter *filter, long long *count /* out */) { *count = filter->taps; return true; }
        int byValue(Filter filter) { return filter.taps; }
        int len(const float *values /* in [n] */, int n, float wait /* [ms] */) { return n; }
        float last(const float m[16]) { return m[15]; }
        void identity(float m[2][2] /* out */) { m[0][0] = m[1][1] = 1; }
        int ending(const char key[4096]) { return key[0] + key[4095]; }
        }`,
    });
    const request = { target: project.path('old.cu'), device };
    const { result } = await buildPythonModule(request, {}, project.folder);
    expect(result.diagnostics).toMatchObject([
      { line: 13, message: expect.stringMatching(/^byValue is left out.*Filter/) },
    ]);
    await expectAll(project.folder, 'old', {
      'm.launch(5000)': starting('CudaError: launch: invalid'),
      'm.launch(32)': 'None',
      'm.len_(ones, 0)': '16',
      'm.last(ones)': '1.0',
      'm.last(ones[:3])': 'ValueError: m must have shape (16,), not (3, 4).',
      'm.identity().tolist()': '[[1.0, 0.0], [0.0, 1.0]]',
      'm.ending("A")': '65',
      'm.sum(ones, 16)': '16.0',
      'm.fill(2, lambda_=200).tolist()': '[[200, 200, 200, 200], [200, 200, 200, 200]]',
      'm.taps(m.create("four"))': '(True, 4)',
    });

    await buildPythonModule(request, {}, project.folder);
    project.write({ 'old.py': `${project.read('old.py')}# mine\n` });
    await expect(buildPythonModule(request, {}, project.folder)).rejects.toThrow('is not replaced');
  });
});

describe.skipIf(!python)('running a script', () => {
  async function projectWithPython(files: Record<string, string>) {
    const project = new TestProject(files);
    const { stdout } = await run(python ?? '', ['-c', 'import sys; print(sys.executable, end="")']);
    project.write({ '../config/toolchain.json': { python: stdout } });
    const env = { WARPBENCH_CONFIG: project.path('../config') };
    return { project, cli: (...args: string[]) => project.cli([...args, '--device=cpu'], { env }) };
  }

  test("builds the project's library first, and shows arrays", async () => {
    const { project, cli } = await projectWithPython({});
    await createProject('library', project.folder);
    const { status, stdout } = await cli('run', 'main.py', '--frames=frames');
    expect([status, stdout.match(/2\./g)?.length]).toEqual([0, 16]);
    expect(project.frame()).toMatchObject({ width: 640, height: 400 });

    project.write({ 'matrix.py': '# Generated by Warpbench (0123456789ab).\nraise SystemExit("stale")' });
    expect(await cli('run', 'main.py')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no longer matches'),
    });
  });

  test.for(['np.arange(24).reshape(4, 6) > 5', 'np.arange(120.0).reshape(2, 2, 5, 6)'])(
    '%s agrees with itself',
    async (array) => {
      const { cli } = await projectWithPython({
        'same.py': `import numpy as np, warpbench\nnp.save("same.npy", ${array})\nwarpbench.show(${array})`,
      });
      await cli('run', 'same.py');
      expect((await cli('compare', 'same.py', 'same.npy')).stdout).toMatch(/^All \d+ values agree/);
    },
  );

  test('compares what is shown with a reference, within a tolerance', async () => {
    const { cli } = await projectWithPython({
      'save.py': 'import numpy as np\nnp.save("reference.npy", np.arange(60.0).reshape(2, 5, 6))',
      'port.py': `import numpy as np, warpbench
values = np.arange(60, dtype=">f4").reshape(2, 5, 6) * (1 + 1e-7)
warpbench.show(values, "good")
values[0, 1, 2], values[1, 4, 0] = 8.5, np.nan
warpbench.show(values, "bad")`,
    });
    await cli('run', 'save.py');
    expect(await cli('compare', 'port.py', 'reference.npy', '--name=good')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^All 60 values agree/),
    });
    const bad = await cli('compare', 'port.py', 'reference.npy', '--json');
    const nan = { index: [1, 4, 0], actual: 'NaN', expected: '54' };
    expect([bad.status, JSON.parse(bad.stdout)]).toEqual([
      1,
      {
        ok: false,
        values: 60,
        mismatches: 2,
        first: [{ index: [0, 1, 2], actual: '8.5', expected: '8' }, nan],
        worst: nan,
      },
    ]);
    expect((await cli('compare', 'port.py', 'reference.npy', '--atol=0.5')).stdout).toMatch(/^1 of 60 values differ/);
    expect((await cli('compare', 'port.py', 'reference.npy', '--name=other')).stderr).toContain(
      'Choose from: "good", "bad"',
    );
  });
});
