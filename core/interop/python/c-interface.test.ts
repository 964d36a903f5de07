import { expect, test } from 'vitest';
import { outlineOf } from '../../source/outline';
import { readInterface } from './c-interface';
import { readAliases } from './c-types';

function read(text: string, definesOfUnits: string[][] = []) {
  const sources = [{ file: '/main.cu', text, outline: outlineOf(text), differsFromDisk: false }];
  return readInterface(sources, ['scale'], readAliases(sources, definesOfUnits))[0];
}

test.for([
  'namespace inner { void scale(double *values) {} }',
  'template <typename T> void scale(T *values) {}',
  'void scale(double *values) {}',
  'namespace kernels { __global__ void scale(double *values) {} }',
  'void Filter::scale(double *values) {}',
])('the C function is not confused with %s', (other) => {
  for (const own of [
    'extern "C" void scale(float *v) {}',
    'extern "C" { void scale(float *v); }',
    'DLL void scale(float *v);',
  ]) {
    expect(read(`#define DLL extern "C"\n${other}\n${own}`)).toMatchObject({
      isUncertain: false,
      parameters: [{ type: { dtype: 'float32' } }],
    });
  }
});

test.for([
  '#ifdef WIDE\nextern "C" void scale(double *v);\n#else\nextern "C" void scale(float *v);\n#endif',
  'extern "C" void scale(\n#ifdef WIDE\nint more,\n#endif\nfloat *v);',
])('a declaration that depends on an #if is uncertain', (text) => {
  expect(read(text)?.isUncertain).toBe(true);
});

test("the definition's comments count when the declaration has none", () => {
  const text = 'extern "C" void scale(float *, int);\nvoid scale(float *v /* [n] */, int n) {}';
  expect(read(text)?.parameters[0]?.shape).toEqual(['n']);
});

test.for<[string, string, string[] | undefined]>([
  ['', 'float m[16]', ['16']],
  ['', 'float [0x10u]', ['16']],
  ['', 'float m[static 4][4]', ['4', '4']],
  ['', 'float m[]', undefined],
  ['', 'float m[][3]', undefined],
  ['', '[[maybe_unused]] float *m', undefined],
  ['#define N (1 << 2)', 'float m[N * N + 1]', ['17']],
  ['constexpr int N = 4;\nenum { M = N + 1 };', 'float m[N][M]', ['4', '5']],
  ['const int n = 4;', 'float m[n], int n', ['n']],
  ['void f() { const int N = 1; }\nstruct A { static const int N = 2; };', 'float m[N]', ['N']],
  ['#if A\n#define N 1\n#else\n#define N 2\n#endif', 'float m[N]', ['N']],
  ['extern "C" void scale(float *m);', 'float m[3]', ['3']],
])('after %j, the sizes of %s are %j', ([before, parameters, sizes]) => {
  expect(read(`${before}\nextern "C" void scale(${parameters});`)?.parameters[0]).toHaveProperty('sizes', sizes);
});

test("a macro is its files' define, and unknown when they differ", () => {
  const text = '#ifndef REAL\n#define REAL float\n#endif\nextern "C" void scale(REAL *v);';
  const dtype = (defines: string[][]) => read(text, defines)?.parameters[0]?.type.dtype;
  expect([dtype([[]]), dtype([['REAL=double']]), dtype([['REAL=double'], []])]).toEqual([
    'float32',
    'float64',
    undefined,
  ]);
});

test('an enum has the size of its underlying type', () => {
  const text =
    'typedef enum : uint8_t { A } Small; enum class Wide : long long { B };\nextern "C" void scale(Small *a, Wide b);';
  expect(read(text)?.parameters.map(({ type }) => type.dtype)).toEqual(['uint8', 'int64']);
});
