import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSizes } from '../../../protocol/launch-faults';
import { run, TestProject } from '../../../testing/project';
import { tokenize } from '../../source/tokens';
import { HostCode } from './host-code';
import { LaunchHabits } from './launch-habits';
import { readLaunching } from './launch-sites';

const sitesIn = (text: string, isWholeProgram = false) =>
  readLaunching(new HostCode(tokenize(text), isWholeProgram)).sites;

/** `@` separates what is outside a function from its body. */
function blockOf(snippet: string, isWholeProgram = false) {
  const [body, outside = ''] = snippet.split('@').reverse();
  const [site] = sitesIn(`${outside} void run(int parameter) { ${body} }`, isWholeProgram);
  return formatSizes(site.block.map((size) => size?.value));
}

test.for([
  ['k<<<1, 2 + 3 * 4>>>();', '14'],
  ['k << <1, (1 << 10) / 0x10 >> >();', '64'],
  ['dim3 b(32, 32); k<<<1, b>>>();', '32 x 32'],
  ['dim3 g(9), b{4, 5, 6}; k<<<g, b>>>(b.x);', '4 x 5 x 6'],
  ['const dim3 b = dim3(8, parameter); k<<<1, b>>>();', '8 x ?'],
  ['auto b = dim3{2, 3}; dim3 c = {b.y, b.x}; k<<<1, c>>>();', '3 x 2'],
  ['int a = 1, n = 256; printf("%d", n); k<<<(9 + n - 1) / n, n>>>(n);', '256'],
  ['void use(int n) {} @ int n = 7; use(n); k<<<1, n>>>();', '7'],
  ['const int N = 33 * 1024; const int T = N < 32 ? N : 32; @ k<<<1, T>>>();', '32'],
  ['enum { A = 3, B = A * 2 }; @ k<<<1, B>>>();', '6'],
  ['namespace n { constexpr std::size_t T = 5; } @ k<<<1, n::T * sizeof(float4)>>>();', '80'],
  ['struct C { static const int T = 9; }; void f(int T) {} @ k<<<1, C::T>>>();', '9'],
  ['const int T = 1; @ { int T = 2; } k<<<1, T>>>();', '1'],
  ['const int T = 1; @ int T = 2; { k<<<1, T>>>(); }', '2'],
  ['k<<<1, (int)ceil(1000 / 256.0)>>>();', '4'],
  ['k<<<1, std::min<int>(static_cast<unsigned>(2.9f), 7)>>>();', '2'],
  ['dim3 b; b.x = 32; b.y = b.x / 2; k<<<1, b>>>();', '32 x 16'],
  ['dim3 g, b(9, 9); b = dim3(4); k<<<g, b>>>(); b.x = 2;', '4'],
  ['int n; n = 8; n = n * 2; while (parameter) k<<<1, n>>>();', '16'],
  ['int up(int, const int &); @ dim3 b(8, 8); k<<<dim3(up(9, b.x), up(9, b.y)), b>>>();', '8 x 8'],
  ['void fill(int &out, int n) {} @ int n = 8, m; fill(m, n); k<<<1, n>>>();', '8'],
  ['int n = 8, m{n}; std::vector<float> v(n); k<<<ceil(9 / static_cast<float>(n)), n>>>();', '8'],
  ['typedef unsigned int u32; using real = double; const u32 T = 2; @ k<<<1, T * sizeof(real)>>>();', '16'],
  ['const uint16_t T = 256; @ if (parameter < 1 && parameter > T) f(); k<<<1, T>>>();', '256'],
  ['struct S { static const int T = 9; void go(); }; void S::go() { k<<<1, T>>>(); } @', '9'],
  ['namespace n { const int T = 5; } using n::T; @ k<<<1, T>>>();', '5'],
  ['namespace n { const int T = 5; } @ int T = 0; { using n::T; k<<<1, T>>>(); }', '5'],
  ['int n = 8; long a = n, b = n; auto c = n; size_t d = n; p.size = n; *q = n; a = n; k<<<1, n>>>();', '8'],
])('knows %s', ([snippet, expected]) => {
  expect(blockOf(snippet)).toBe(expected);
});

test.for([
  'k<<<1, parameter>>>();',
  'const int parameter = 1; @ k<<<1, parameter>>>();',
  'dim3 b(32); if (parameter) b.x = 8; k<<<1, b>>>();',
  'dim3 b; b.x = parameter; k<<<1, b>>>();',
  'int n = 0; again: k<<<1, n>>>(); n = 1; goto again;',
  'static int n = 0; k<<<1, n>>>(); n = 1;',
  'int n = 0; auto go = [&] { k<<<1, n>>>(); }; n = 1; go();',
  'struct S { static const dim3 B; }; const dim3 S::B(64); @ k<<<1, S::B>>>();',
  'typedef int &R; void set(R v) { v = 1; } @ int n = 0; set(n); k<<<1, n>>>();',
  'void set(int v) {} void set(int &v, int); @ int n = 0; set(n, 1); k<<<1, n>>>();',
  'void set(int v) {} @ int n = 0; library::set(n); k<<<1, n>>>();',
  'int n = 0, m = 0; int &r = parameter ? n : m; r = 1; k<<<1, n>>>();',
  'int n = 0, m = 0; pick(parameter ? n : m); k<<<1, n>>>();',
  'dim3 b(64, 64); auto &[x, y, z] = b; x = 1; k<<<1, b>>>();',
  'static int n = 0; int &size() { return n; } @ size() = 1; k<<<1, n>>>();',
  'const int n = 0; @ auto go = [n = 5] { k<<<1, n>>>(); };',
  'const int n = 0; @ std::atomic<int> n{5}; k<<<1, n>>>();',
  'const int n = 0; @ decltype(parameter) n = 5; k<<<1, n>>>();',
  'struct A { static const int T = 0; }; template <class C> void go() { k<<<1, C::T>>>(); } @',
  'struct A { static const int T = 0; }; struct B : library::Base { void go() { k<<<1, T>>>(); } }; @',
  'typedef double T; template <typename T> void go() { k<<<1, sizeof(T)>>>(); } @',
  'unsigned char n = 1024 + 32; k<<<1, n>>>();',
  'dim3 b(32); (b.x) /= 2; k<<<1, b>>>();',
  'int n = 2048; for (;;) { k<<<1, n>>>(); n >>= 1; }',
  'int n = 2048; --n; k<<<1, n>>>();',
  'int n = 0; cudaOccupancyMaxPotentialBlockSize(0, &n, k); k<<<1, n>>>();',
  'int n = 0; scanf("%d", &(n)); k<<<1, n>>>();',
  'int n = 0; std::cin >> n; k<<<1, n>>>();',
  'void pick(int &n) {} @ int n = 0; pick(n); k<<<1, n>>>();',
  'int n = 0; pick<float>(1, n); k<<<1, n>>>();',
  'int n = 0; pick<Box<Box<int>>>(n); k<<<1, n>>>();',
  'int n = 0; Reader reader(n); k<<<1, n>>>();',
  'int n = 0; Option options[] = {{"n", n}}; k<<<1, n>>>();',
  'int n = 0; int &alias = n; alias = 1; k<<<1, n>>>();',
  'int n = 0; int &alias(n); alias = 1; k<<<1, n>>>();',
  'int n = 0, m = 0; (parameter ? n : m) = 1; k<<<1, n>>>();',
  'int n = 0; std::tie(n, parameter) = f(); k<<<1, n>>>();',
  'int n = 0; auto set = [&] { n = 1; }; k<<<1, n>>>();',
  'int n = 2048; @ k<<<1, n>>>();',
  'void set(); static int n = 2048; void set() { n = 1; } @ k<<<1, n>>>();',
  'const int n = 0; @ for (int n = 1; n < 9; n++) k<<<1, n>>>();',
  'const int n = 0; @ for (int n : sizes) k<<<1, n>>>();',
  'const int n = 0; @ auto [m, n] = f(); k<<<1, n>>>();',
  'const int n = 0; @ const int &n = f(); k<<<1, n>>>();',
  'const int n = 0; @ auto go = [](int n = 0) { k<<<1, n>>>(); };',
  'const int n = 0; template <int n = 0> void go() { k<<<1, n>>>(); } @',
  'template <int m, int n = 0> struct S { void go() { k<<<1, n>>>(); } }; @',
  'template <int n = 0> struct S { void go() { k<<<1, n>>>(); } }; @',
  'const int n = 0; struct S { void go() { k<<<1, n>>>(); } int n; }; @',
  'struct S { const int n = 0; S(int m) : n{m} { k<<<1, n>>>(); } }; @',
  'const int n = 0; struct S { int m; S(int n) : m{n} { k<<<1, n>>>(); } }; @',
  'const int value = 0; @ k<<<1, std::other::value>>>();',
  'int n = 0; decltype(auto) r = (n); r = 1; k<<<1, n>>>();',
  'typedef int &R; @ int n = 0; R r = n; r = 1; k<<<1, n>>>();',
  'int n = 0; int (&r) = n; r = 1; k<<<1, n>>>();',
  'int n = 0; std::reference_wrapper<int> r = n; r.get() = 1; k<<<1, n>>>();',
  'static int n = 0; decltype(auto) size() { return (n); } @ size() = 1; k<<<1, n>>>();',
  'static int n = 0; auto size() -> int & { return n; } @ size() = 1; k<<<1, n>>>();',
  'const int T = 0; @ using other::T; k<<<1, T>>>();',
  'const int T = 0; namespace own { using other::T; void go() { k<<<1, T>>>(); } } @',
  'const int T = 0; struct B : library::Base { using Base::T; void go() { k<<<1, T>>>(); } }; @',
  'typedef double T; @ using other::T; k<<<1, sizeof(T)>>>();',
  'k<<<1, 0u - 1>>>();',
  'k<<<1, 1 / 0>>>();',
  'const int n = n + 1; @ k<<<1, n>>>();',
])('does not guess at %s', (snippet) => {
  expect(blockOf(snippet, snippet.startsWith('template'))).toMatch(/^\?/);
});

test.for([
  ['void k(const float *, unsigned int = 1); void k(const float *x, unsigned int n) {}', 'k'],
  ['void k(int);', 'k'],
  ['void k(int); void k(float *x) {}', undefined],
])('after %s a launch is known to be of %s', ([declarations, name]) => {
  expect(sitesIn(`${declarations} void run() { k<<<1, 1>>>(0); }`)[0].kernel?.name).toBe(name);
});

test('a global that nothing changes is known in a program of one file', () => {
  expect(blockOf('dim3 b(4, 2); @ k<<<1, b>>>();', true)).toBe('4 x 2');
  expect(blockOf('void f() { extern dim3 b; b.x = 1; } dim3 b(4, 2); @ k<<<1, b>>>();', true)).toMatch(/^\?/);
});

test.for([
  ['if (parameter) k<<<0, 1>>>();', 'always'],
  ['const int n = 0; if (n > 0 && parameter) { k<<<n, 1>>>(); }', 'never'],
  ['if (true) ; else try { k<<<0, 1>>>(); } catch (...) {}', 'never'],
  ['const int n = 0; if (!n) return; k<<<n, 1>>>();', 'never'],
  ['if (0) return; k<<<0, 1>>>();', 'always'],
  ['if (p.maxThreadsPerBlock >= 2048) k<<<1, 2048>>>();', 'guarded'],
  ['const int n = 0; const bool any = n > 0; if (any) k<<<n, 1>>>();', 'never'],
  ['const int n = 0; while (n) k<<<n, 1>>>();', 'never'],
  ['const int n = 0; for (int i = 0; i < n; i++) k<<<n, 1>>>();', 'guarded'],
  ['const int n = 0; n ? k<<<n, 1>>>() : void();', 'guarded'],
  ['const int n = 64; dim3 b(n, n); if (n * n <= parameter) k<<<1, b>>>();', 'guarded'],
  ['const int n = 2048; if (n > 1024) fatal(); k<<<1, n>>>();', 'guarded'],
  ['const int n = 2048; for (int i = 0; i < n; i++) k<<<1, n>>>();', 'always'],
  ['const int n = 2048; if (allocate(n) < 0) return; k<<<1, n>>>();', 'always'],
  ['const int n = 9; if (parameter < n) k<<<n, 2048>>>();', 'always'],
])('%s runs %s', ([body, runs]) => {
  expect(sitesIn(`void run(int parameter) { ${body} }`)[0].runs).toBe(runs);
});

test('every size that is known is the one that a compiler works out', async () => {
  const number = fc
    .oneof(fc.nat(9), fc.nat(70_000))
    .chain((n) => fc.constantFrom(`${n}`, `${n}u`, `${n}ll`, `0x${n.toString(16)}`));
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      number,
      fc
        .tuple(
          tie('expression'),
          fc.constantFrom(...'+ - * / % << >> & | ^ < <= == && ||'.split(' ')),
          tie('expression'),
        )
        .map((parts) => parts.join(' ')),
      fc
        .tuple(tie('expression'), tie('expression'), tie('expression'))
        .map(([a, b, c]: string[]) => `(${a} ? ${b} : ${c})`),
      fc
        .tuple(
          fc.constantFrom('(#)', '(int)(#)', '(size_t)(#)', '!(#)', '(int)((#) / 2.5f)', '(int)ceil((#) / 3.0)'),
          tie('expression'),
        )
        .map(([form, inner]) => form.replace('#', inner)),
    ),
  }));
  const known = fc
    .sample(expression, { seed: 1, numRuns: 1500 })
    .map((text) => [text, sitesIn(`void f() { k<<<1, 1, (${text})>>>(); }`)[0].sharedBytes])
    .filter(([, value]) => value !== undefined);
  expect(known.length).toBeGreaterThan(700);
  const lines = known.map(([text]) => `printf("%lld\\n", (long long)(${text}));`);
  const project = new TestProject({
    'a.cpp': `#include <math.h>\n#include <stdio.h>\nint main() {\n${lines.join('\n')}\n}`,
  });
  const printed = (await run((await project.build()).output, [])).stdout.split('\n');
  expect(known.filter(([, value], at) => Number(printed[at]) !== value)).toEqual([]);
});

test('any run of tokens can be read', () => {
  const words =
    'k n <<< >>> ( ) { } [ ] ; , = int const dim3 if else do for return 1 ? : :: < > & . template struct enum';
  const text = fc.array(fc.constantFrom(...words.split(' '), 'k<<<n,n>>>(n);', 'void f(){'), {
    maxLength: 40,
    size: 'max',
  });
  fc.assert(
    fc.property(text, (parts) =>
      sitesIn(`cudaMallocManaged(&n,1); ${parts.join(' ')}`).every((site) => {
        const habits = new LaunchHabits(site.code, false);
        return (
          site.block.length === 3 &&
          habits.isCheckedAfter(site.end) !== undefined &&
          habits.unsynchronizedAccess(site) !== -1
        );
      }),
    ),
    { seed: 1, numRuns: 4000 },
  );
});
