import { expect, test } from 'vitest';
import { CATALOGUE } from './catalogue/index';
import { explainMessage, textPattern } from './explain';
import { explainLog } from './explain-log';
import { OutputWatcher } from './output-watcher';

const codesIn = (log: string) => explainLog(log).map(({ code }) => code);

test('every pattern captures what its texts need', () => {
  const faults = CATALOGUE.log.flatMap(({ code, match, cause, fix, details = {} }) => {
    const needed = Array.from(`${cause} ${fix}`.matchAll(/\{(\w+)\}/g), ([, name = '']) => name);
    const lacks = ({ source, flags }: RegExp) =>
      flags !== '' || needed.some((name) => !(name in details) && !source.includes(`(?<${name}>`));
    return match.map(textPattern).some(lacks) ? [code] : [];
  });
  expect(faults).toEqual([]);
});

// From tools and machines that the tests cannot run, in the form that users report.
test.for([
  ['msvc-not-on-path', "nvcc fatal   : Cannot find compiler 'cl.exe' in PATH"],
  [
    'msvc-unsupported',
    'host_config.h(153): fatal error C1189: #error: -- unsupported Microsoft Visual Studio version!',
  ],
  ['msvc-library-refuses-toolkit', 'error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer.'],
  ['msvc-traditional-preprocessor', 'fatal error C1189: #error: MSVC/cl.exe with traditional preprocessor is used.'],
  ['cuda-toolset-missing', '  No CUDA toolset found.'],
  ['nvcc-failed', "Command '['nvcc', 'a.cu']' returned non-zero exit status 2."],
  ['source-code-page', 'a.cu(1): warning C4819: 该文件包含不能在当前代码页(936)中表示的字符。'],
  ['compiler-output-undecodable', "UnicodeDecodeError: 'utf8' codec can't decode byte 0xb8"],
  ['localised-show-includes', '注意: 包含文件:  C:\\include\\stdio.h'],
  ['nvrtc-include-path', 'a.cu(1): catastrophic error: cannot open source file "C:/ÏîÄ¿/a.h"'],
  [
    'glibc-too-new',
    'mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"',
  ],
  ['device-property-removed', "a.cpp(3): error C2039: 'clockRate': is not a member of 'cudaDeviceProp'"],
  ['device-property-removed', 'a.cpp(3): error C2039: "clockRate": 不是 "cudaDeviceProp" 的成员'],
  ['cuda-in-host-file', '1>a.cpp(3,5): 错误 C2065: “threadIdx”: 未声明的标识符'],
  ['cuda-in-host-file', 'a.cpp(9): error C2059: Syntaxfehler: "<"'],
  ['cuda-in-host-file', "expected primary-expression before '<' token"],
  ['cuda-header-missing', 'a.cpp(1): fatal error C1083: 无法打开包括文件: “cuda_runtime.h”: No such file or directory'],
  [
    'cuda-library-not-linked',
    'a.obj : error LNK2019: unresolved external symbol cublasCreate_v2 referenced in function main',
  ],
  ['cuda-library-not-linked', 'a.obj : error LNK2019: 无法解析的外部符号 cufftPlan1d，函数 main 中引用了该符号'],
  [
    'cuda-library-not-linked',
    'a.obj : error LNK2019: Verweis auf nicht aufgelöstes externes Symbol "cuInit" in Funktion "main".',
  ],
  ['undefined-symbol', 'a.obj : error LNK2019: unresolved external symbol blur referenced in function main'],
  ['undefined-symbol', 'a.obj : error LNK2019: 无法解析的外部符号 blur，该符号在函数 main 中被引用'],
  ['multiple-definition', 'b.obj : error LNK2005: "void __cdecl f(void)" (?f@@YAXXZ) 已经在 a.obj 中定义'],
  ['library-not-found', 'LINK : fatal error LNK1181: 无法打开输入文件“cudnn.lib”'],
  ['c-runtime-mismatch', 'a.obj : error LNK2038: 检测到“RuntimeLibrary”的不匹配项'],
  ['no-kernel-image', 'cuda runtime error (48) : no kernel image is available for execution on the device'],
  ['invalid-value', 'CUDA_ERROR_INVALID_VALUE: invalid argument'],
  ['invalid-value', 'invalid argument in main.cu at line 12'],
  ['out-of-device-memory', 'RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB'],
  ['illegal-address', 'CUDA error at a.cu:7 code=700(cudaErrorIllegalAddress) "cudaFree(p)"'],
  ['insufficient-driver', 'cudaGetDeviceCount returned 35'],
  ['driver-updated', 'Failed to initialize NVML: Driver/library version mismatch'],
  ['driver-library-missing', 'OSError: libcuda.so.1: cannot open shared object file: No such file or directory'],
  ['profiler-not-permitted', '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission'],
  ['clang-given-nvcc-options', "Unknown argument: '-rdc=true'"],
  ['clang-default-architecture', 'GPU arch sm_35 is supported by CUDA versions between 7.0 and 11.8'],
  ['clang-older-than-toolkit', "__clang_cuda_texture_intrinsics.h:696:13: error: no template named 'texture'"],
  [
    'pycuda-extern-c',
    'cuda_fp16.hpp(230): error: more than one instance of overloaded function "operator++" has "C" linkage',
  ],
  ['mex-library-too-old', "Invalid MEX-file 'a.mexa64': libstdc++.so.6: version `GLIBCXX_3.4.29' not found"],
  ['system-library-too-old', "./a: libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./a)"],
])('%s: %s', ([code, line = '']) => {
  expect(codesIn(line)).toEqual([code]);
});

test.for([
  '',
  'Max error: 700\nerror code 209\nresult 35',
  'usage: invalid argument',
  'the sieve ran out of memory',
  'cp: unknown error, operation not supported',
  'CUDA error: no error\nCUDA error 0\nCUDA error 7000\nmax CUDA error: 100.25',
  'CUDA error 77',
  '    if (status == cudaErrorNotReady) continue;',
  'ptxas info    : Used 32 registers\nnvcc -arch=sm_35 -c a.cu',
  "a.cpp:1:9: error: expected ';' before 'return'",
])('nothing is invented for %j', (log) => {
  expect(explainLog(log)).toEqual([]);
});

test('colours, no-break spaces, CRLF and MSBuild prefixes change nothing, and repeats count once', () => {
  const lines = ['a.cu(2): error: identifier "cudaBindTexture" is undefined', '  puts("CUDA: out of memory");', '  ^'];
  const saved = lines.map((line) => `12>${line.replace('error', '\x1b[01;31merror\x1b[0m\x1b[K')}\r\n`).join('');
  expect(codesIn(lines.join('\n'))).toEqual(['texture-references-removed']);
  expect(explainLog(saved.replaceAll(' ', '\u00a0').repeat(3))).toEqual(explainLog(lines.join('\n')));
});

test('failures are found deep in a long log, and at the end of a long line', () => {
  const filler = Array.from({ length: 5000 }, (_, step) => `step ${step}: error 0.${step}\n`).join('');
  const failures = ['CUDA error 0', 'CUDA error 700', `${'.'.repeat(99_999)} too many resources requested for launch`];
  expect(codesIn(filler + failures.map((line) => `${line}\n${filler}`).join(''))).toEqual([
    'illegal-address',
    'launch-out-of-resources',
  ]);
});

test('a flood keeps its start and its end, however the text is split', () => {
  const watcher = new OutputWatcher();
  const flood = () => Array.from({ length: 50 }, () => watcher.add('progress\n'.repeat(10_000)));
  watcher.add('invalid configuration argument\n');
  flood();
  watcher.add('invalid device ordinal\n');
  flood();
  for (const character of 'unspecified launch failure') watcher.add(character);
  expect(watcher.findings().map(({ code }) => code)).toEqual(['invalid-launch-configuration', 'launch-failure']);
});

test('a full disk is named even when gcc gives another cause', () => {
  expect(explainMessage('<built-in>: when writing output to main.ii: Invalid argument', 'build')).toMatchObject({
    code: 'disk-full',
  });
});
