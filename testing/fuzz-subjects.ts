/** Every parser that is given bytes or text from outside, with real input for `fuzz` to damage. */
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { encode as encodeBmp } from 'bmp-ts';
import { encode as encodePng } from 'fast-png';
import { encode as encodeJpeg } from 'jpeg-js';
import { parsePtx } from '../core/assembly/parse-ptx';
import { parseSass } from '../core/assembly/parse-sass';
import { parseDependencies } from '../core/build/dependency-file';
import { HostCode } from '../core/check/host-code/host-code';
import { LaunchHabits } from '../core/check/host-code/launch-habits';
import { readLaunching } from '../core/check/host-code/launch-sites';
import { surveyOf } from '../core/compat/survey';
import { parseMiLine } from '../core/debug/mi-parser';
import { Refusal } from '../core/devices/cpu/rewrite';
import { rewriteCuda } from '../core/devices/cpu/rewriter';
import { NotUnderstood, parseDryRun } from '../core/devices/gpu/dry-run';
import { withFatbin } from '../core/devices/gpu/host-object';
import { splitUserFlags } from '../core/devices/gpu/nvcc-flags';
import { hostsInConfig } from '../core/devices/remote/hosts';
import { explainLog } from '../core/diagnostics/explain-log';
import { parseLog } from '../core/diagnostics/parse-log';
import { decodeArrayFile } from '../core/frames/array-file';
import { encodeNpy } from '../core/frames/npy';
import { readFrames } from '../core/frames/wire';
import { parseCMakeMessages } from '../core/interop/cmake/configure';
import { readCodeModel } from '../core/interop/cmake/file-api';
import { parsePresetNames } from '../core/interop/cmake/presets';
import { readOptions, splitWindowsWords } from '../core/interop/options';
import { readInterface } from '../core/interop/python/c-interface';
import { readAliases } from '../core/interop/python/c-types';
import { planImport } from '../core/interop/visual-studio/import';
import { readPtxEntries } from '../core/kernels/ptx-entries';
import { parsePtxasReport, parseSpillingFunctions } from '../core/kernels/resource-report';
import { readItems } from '../core/lab/items';
import { encodeMessage, messageReader } from '../core/lab/messages';
import { splitWords } from '../core/process/split-words';
import { parseProfilerLog } from '../core/profile/parse-metrics';
import { configure } from '../core/project/configured';
import { anchorFlags } from '../core/project/extra-flags';
import { parseOverride } from '../core/project/overrides';
import { loadProject, locateProject } from '../core/project/project';
import { parseSanitizerLog } from '../core/sanitize/parse-report';
import { outlineOf } from '../core/source/outline';
import { readPreprocessed } from '../core/source/preprocessed';
import { tokenize } from '../core/source/tokens';
import { decodeText } from '../core/text/encoding';
import { parseDevices } from '../core/toolchain/doctor/device-query';
import { parseGraphics } from '../core/toolchain/gpus';
import { parseHostLimits } from '../core/toolchain/host-limits';
import { parseCapture } from '../core/toolchain/msvc/vcvars';
import { parseInstallations } from '../core/toolchain/msvc/visual-studio';
import { readBanner } from '../core/toolchain/toolkit';
import { parseLevels } from '../core/trace/source-lines';
import { readTrace } from '../core/trace/tracer';
import { parseBlocks, parseDefines, parseLimits } from '../protocol/sweep-text';
import type { Subject } from './fuzz';
import { fixturePath } from './project';
import { visualStudioFixture } from './visual-studio';

const fixtures = (...names: string[]) => names.map((name) => fs.readFileSync(fixturePath(name), 'utf8'));
const captured = (name: string) => fixtures(`tool-output/${name}`);
const bytesOf = (text: string) => Buffer.from(text, 'latin1');
const textOf = (...parts: Uint8Array[]) => Buffer.concat(parts).toString('latin1');

/** For a parser that declines with an error of its own. */
const refusingWith = (refusal: new (...details: never[]) => Error, parse: Subject['parse']) => (text: string) => {
  try {
    parse(text);
  } catch (error) {
    if (!(error instanceof refusal)) throw error;
  }
};

const SOURCE = {
  samples: fixtures(
    'debug/sum.cu',
    'programs/launch-syntax-forms/main.cu',
    'programs/dynamic-shared-templates/main.cu',
    'old-code/textures/references.cuh',
  ),
  pieces:
    '<<<|>>>|/*|R"(|\\\n|#if 0\n|if (a) |else |for (;;) |a<|a::|a(|a[|a+|a ? |[&]{|namespace a {|struct a {|template <|__global__ |__shared__ |extern "C" '.split(
      '|',
    ),
};
const sourceOf = (text: string) => ({ file: '/a.h', text, outline: outlineOf(text), differsFromDisk: false });

const SHEET = `{
  // A comment.
  "version": 1, "name": "julia", "sources": ["*.cu", "host/**/*.{c,cpp}"], "includeDirs": ["$(ProjectDir)/include"],
  "defines": ["DIM=1000"], "host": { "extraFlags": ["-I", "a"] }, "cuda": { "architectures": ["sm_80"], "maxRegisters": 64 },
  "launches": { "julia": { "kernel": "julia", "grid": [63, 63], "block": [16, 16], "sharedBytes": 0 } },
  "configurations": { "Debug": {}, "Release": { "defines": ["NDEBUG"] } }, "files": { "a.cu": { "exclude": true } },
}`;

const PICTURE = { width: 4, height: 3, data: Buffer.from(Array.from({ length: 48 }, (_, at) => at * 5)) };

const CMAKE_REPLY = {
  'index-1.json': { objects: ['codemodel', 'cmakeFiles'].map((kind) => ({ kind, jsonFile: `${kind}.json` })) },
  'codemodel.json': { configurations: [{ targets: [{ jsonFile: 'target.json' }] }] },
  'cmakeFiles.json': { inputs: [{ path: 'CMakeLists.txt' }] },
  'target.json': { id: 'a::@1', name: 'a', type: 'EXECUTABLE', sources: [{ path: 'a.cu', compileGroupIndex: 0 }] },
};

/** `scratch` is a folder for the parsers that read files. */
export function fuzzSubjects(scratch: string): Record<string, Subject> {
  /** Damages one of several files that belong together. */
  function onDisk(files: Record<string, string>, damagedName: string, read: (folder: string) => unknown): Subject {
    const folder = fs.mkdtempSync(path.join(scratch, 'files-'));
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), text);
    }
    return {
      samples: [files[damagedName] ?? ''],
      pieces: ['$(', '%(', '$(A)', '<A>', '../', '*', '**/', '{a,', '[', '!('],
      parse(text) {
        fs.writeFileSync(path.join(folder, damagedName), text);
        return read(folder);
      },
    };
  }
  const imported = (fixture: string, main: string, name: string) =>
    onDisk(visualStudioFixture(fixture), path.normalize(name), (folder) =>
      planImport({ file: path.join(folder, main) }),
    );
  const reply = (name: string) => `.cmake/api/v1/reply/${name}`;
  const replies = Object.entries(CMAKE_REPLY).map(([name, value]) => [reply(name), JSON.stringify(value)] as const);
  const cmakeReply = (name: string) =>
    onDisk(Object.fromEntries(replies), reply(name), (folder) => readCodeModel(folder, folder, (text) => text));

  return {
    'a project file': onDisk({ 'warpbench.json': SHEET, 'a.cu': '' }, 'warpbench.json', async (folder) =>
      configure(await loadProject(await locateProject(folder)), {}),
    ),
    '--set': { samples: ['files.a.cu.cuda.maxRegisters=64', 'defines=["A=1"]'], parse: parseOverride },
    'a text file': {
      samples: ['// \xc4\xe3\xba\xc3\r\nint a;', '\xff\xfei\0n\0t\0'],
      parse: (text) => decodeText(bytesOf(text)),
    },
    'a stream of frames': {
      samples: ['WBF1\x02\0\0\0\x02\0\0\0\x01\0\0\x01n1234', 'WBF1\x01\0\0\0\x01\0\0\0\x01\0\x04\0\x02\0\0\x0012'],
      parse: (text) => Readable.from(readFrames(Readable.from([bytesOf(text)]))).toArray(),
    },
    'an image or array file': {
      samples: [
        ...[encodePng(PICTURE), encodeJpeg(PICTURE).data, encodeBmp({ ...PICTURE, bitPP: 32 }).data].map((file) =>
          textOf(file),
        ),
        textOf(encodeNpy({ type: 'u8', shape: [3, 4, 4], data: PICTURE.data })),
        'P2\n# note\n2 1\n255\n1 2\n',
        'Pf\n1 1\n-1.0\n\0\0\0\0',
      ],
      parse: (text) => decodeArrayFile(bytesOf(text), 'file'),
    },
    "the Lab host's messages": {
      samples: [textOf(...encodeMessage(['ready', 3, '']), ...encodeMessage(['']))],
      parse: (text) => messageReader(() => {})(bytesOf(text)),
    },
    'compiler output': { samples: captured('compilers.log'), parse: parseLog },
    'a log to explain': {
      samples: [...captured('compilers.log'), ...fixtures('sanitize/memcheck-call.log')],
      parse: explainLog,
    },
    "ptxas's report": {
      samples: captured('ptxas.log'),
      parse: (text) => [parsePtxasReport(text, false), parseSpillingFunctions(text)],
    },
    "nvcc's dry run": { samples: fixtures('dry-runs/13.2.txt'), parse: refusingWith(NotUnderstood, parseDryRun) },
    'a list of headers': {
      samples: ['a.o : my\\ a.cu \\\n /usr/include/$$b.h\n', '# 1 "a\\\\b.h" 1 3\nint a;\n#line 2 "c.h"\n'],
      parse: (text) => (['nvcc', 'preprocessed'] as const).map((format) => parseDependencies(text, format)),
    },
    'a list of GPUs': {
      samples: ['0, GPU-1a2b, NVIDIA H100, 9.0, 81559, 580.65\n', 'Driver Version : 580.65\nCUDA Version : 13.0\n'],
      parse: (text) => parseGraphics({ overview: text, listing: text }, '0'),
    },
    "a device's attributes": { samples: ['device\t85520809984\t1=1024 75=9 76=0\tNVIDIA H100\n'], parse: parseDevices },
    'what a toolkit says of itself': {
      samples: [
        'release 13.0, V13.0.88\nsm_75\n',
        '#if __GNUC__ > 15\n#if __clang_major__ >= 21\n#error -- unsupported clang version',
      ],
      parse: (text) => [readBanner('nvcc', text, text), parseHostLimits(text)],
    },
    'what Visual Studio says of itself': {
      samples: [
        '[ERROR:a]\r\nWARPBENCH-ENVIRONMENT\r\nINCLUDE=C:\\a;C:\\ucrt\r\nA=b\r\n',
        '[{"installationPath": "C:\\\\a"}]',
      ],
      parse: (text) => [parseCapture(text, { INCLUDE: 'C:\\a' }), parseInstallations(text)],
    },
    'an object file': {
      samples: [`${'\x7fELF\x02\x01'.padEnd(0x28, '\0')}${'@'.padEnd(0x14, '\0')}${'\x01'.padEnd(68, '\0')}`],
      parse: refusingWith(NotUnderstood, (text) => withFatbin(bytesOf(text), Buffer.alloc(8))),
    },
    'a trace': {
      samples: [fs.readFileSync(fixturePath('trace/captured/1-1.trace'), 'latin1')],
      parse(text) {
        fs.writeFileSync(path.join(scratch, '1-1.trace'), bytesOf(text));
        return readTrace(
          scratch,
          { readLines: () => Promise.resolve(new Map()), localPath: String },
          { target: scratch },
        );
      },
    },
    "ssh's configuration": onDisk({ config: 'Host a "b c" *.d # note\n  HostName = a.example\n' }, 'config', (folder) =>
      hostsInConfig(path.join(folder, 'config'), folder),
    ),
    'a sweep': {
      samples: ['16x16, 32xTILE', '0, 32, 64', 'TILE=8,16 UNROLL=1,4'],
      parse(text) {
        for (const parse of [parseBlocks, parseLimits, parseDefines]) {
          try {
            parse(text);
          } catch (error) {
            if (!(error as Error).message.startsWith('Expected something like')) throw error;
          }
        }
      },
    },
    'additional options': {
      samples: ['-I a -DB=1 --std c++17 -Xcompiler -Wall,-Ic -gencode arch=compute_80,code=sm_80 -lm d.a'],
      parse: (text) => splitUserFlags(anchorFlags(text.split(' '), scratch, true), 'cuda.extraFlags'),
    },
    'a command line': {
      samples: [String.raw`-O2 -DA="b \"c\"" -I "my dir" -gencode=arch=compute_80,code=\"sm_80\" -Xcompiler /W3,/EHsc`],
      parse: (text) => [splitWords(text), readOptions(splitWindowsWords(text), 'nvcc')],
    },
    PTX: { samples: captured('k.ptx'), parse: (text) => [parsePtx(text), readPtxEntries(text)] },
    SASS: { samples: captured('k.sass'), parse: parseSass },
    "the sanitizer's log": { samples: fixtures('sanitize/memcheck-write.log'), parse: parseSanitizerLog },
    "the profiler's log": {
      samples: fixtures('profile/all.log').map((log) => log.slice(0, 3000)),
      parse: parseProfilerLog,
    },
    "addr2line's output": { samples: fixtures('trace/captured/addr2line.txt'), parse: parseLevels },
    "gdb's output": {
      samples: ['7^done,stack=[frame={level="0",func="a\\303\\251"}],names=["b"]'],
      parse: parseMiLine,
    },
    "CMake's messages": { samples: captured('cmake.log'), parse: (text) => parseCMakeMessages(text, '/project') },
    "CMake's presets": { samples: ['Available configure presets:\n\n  "a" - A\n  "b"\n'], parse: parsePresetNames },
    "CMake's index": cmakeReply('index-1.json'),
    "CMake's target": cmakeReply('target.json'),
    'a solution': imported('modern', 'Suite.sln', 'Suite.sln'),
    'a .vcxproj': imported('modern', 'App/App.vcxproj', 'App/App.vcxproj'),
    'a .props': imported('modern', 'App/App.vcxproj', 'common.props'),
    'a .vcproj': imported('old', 'old.vcproj', 'old.vcproj'),
    'the tokenizer': { ...SOURCE, parse: tokenize },
    'the outline and the survey of old code': { ...SOURCE, parse: (text) => surveyOf(sourceOf(text)) },
    "the Lab's reader": {
      ...SOURCE,
      parse(text) {
        const tokens = tokenize(text).filter(({ kind }) => kind !== 'directive');
        return readItems(tokens, { first: 0, last: tokens.length - 1 });
      },
    },
    'a C interface': {
      ...SOURCE,
      samples: [
        'typedef float real;\n#define API extern "C"\nAPI int f(const real *in /* [n] */, int n, real (*g)[2]);',
        '#define N (1 << 2)\nconstexpr int M = N * N;\nenum { K = M + 1 };\nextern "C" void f(float m[N][K]);',
      ],
      parse: (text) => readInterface([sourceOf(text)], ['f'], readAliases([sourceOf(text)], [[]])),
    },
    'the checker': {
      ...SOURCE,
      parse: (text) =>
        readLaunching(new HostCode(readPreprocessed(`# 1 "a.cu"\n${text}`).tokens, true))
          .sites.slice(0, 20)
          .map((site) => {
            const habits = new LaunchHabits(site.code, false);
            return [habits.isCheckedAfter(site.end), habits.unsynchronizedAccess(site)];
          }),
    },
    'the rewriter': {
      ...SOURCE,
      parse: refusingWith(Refusal, (text) =>
        rewriteCuda(readPreprocessed(`# 1 "a.cu"\n${text}`), {
          sanitize: false,
          isRelocatable: false,
          optimizes: true,
        }),
      ),
    },
  };
}
