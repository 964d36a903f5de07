/** Stand-ins for the toolkit's headers: some lead to the real one, and the rest make the rewriter refuse the program. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import type { Unit } from '../../build/step';
import { isInside } from '../../paths';
import type { Toolkit } from '../../toolchain/toolkit';
import { withSlashes } from '../../source/preprocessed';

export const STAND_IN_DIR = 'cpu-headers';

const UNSUPPORTED: [RegExp, string][] = [
  [/^mma\.h$/, t`WMMA and tensor cores`],
  [/^cublas/, 'cuBLAS'],
  [/^cufft/, 'cuFFT'],
  [/^cusparse/, 'cuSPARSE'],
  [/^cusolver/, 'cuSOLVER'],
  [/^cudnn/, 'cuDNN'],
  [/^npp\w*\.h$/, 'NPP'],
  [/^nccl\.h$/, 'NCCL'],
  [/^nvrtc\.h$/, 'NVRTC'],
  [/^cub\//, 'CUB'],
  [/^cuda\/(?!std\/(?!atomic|barrier|latch|semaphore))[\w/]+$/, t`libcu++'s synchronisation and CUDA extensions`],
  [/^cuda_(pipeline|awbarrier)\w*\.h$|^cooperative_groups\/memcpy_async\.h$/, t`asynchronous copies to shared memory`],
  [/^cuda_(bf16|fp8|fp6|fp4)\.h$/, t`bfloat16 and 8-bit floats`],
  [/^cuda_(gl|egl|vdpau|d3d\d+)_interop\.h$/, t`sharing memory with a graphics library`],
  [/^thrust\/system\/cuda\//, t`Thrust's CUDA system`],
];

/** These work on the host as they are, if they do not take the compiler for nvcc. */
const HOST_CAPABLE =
  /^(thrust\/[\w/]+\.h|cuda\/std\/\w+|curand\w*\.h|cuComplex\.h|math_constants\.h|library_types\.h|nvtx3\/[\w/.]+)$/;

const HIDDEN_MACROS = ['__CUDACC__', '__NVCC__', '__CUDA_ARCH__'];

/**
 * On the host, cuRAND declares a thread's coordinates for itself, and gives 0 for some normal deviates unless it is told
 * that erfcinv exists.
 */
const CURAND_MACROS = { threadIdx: 'curandThreadIndex', blockDim: 'curandBlockSize', HOST_HAVE_ERFCINVF: '1' };

/** What a header of the toolkit stands for, if the CPU device cannot always give it. */
export function featureOfHeader(name: string): string | undefined {
  const feature = UNSUPPORTED.find(([pattern]) => pattern.test(name))?.[1];
  if (feature) return t`${feature} (<${name}>)`;
  return HOST_CAPABLE.test(name) ? t`<${name}> unless a CUDA toolkit that has it is installed` : undefined;
}

const isHostCapable = (name: string) => HOST_CAPABLE.test(name) && !UNSUPPORTED.some(([pattern]) => pattern.test(name));

function forwarder(name: string, folders: string[], otherwise: string): string {
  const candidates = folders.map((folder) => `"${withSlashes(folder)}/${name}"`);
  const isCurand = name.startsWith('curand');
  const defined = name === 'curand_kernel.h' ? Object.entries(CURAND_MACROS) : [];
  const changed = [...HIDDEN_MACROS, ...defined.map(([macro]) => macro)];
  return [
    '#include <cuda_runtime.h>',
    ...changed.flatMap((macro) => [`#pragma push_macro("${macro}")`, `#undef ${macro}`]),
    ...defined.map(([macro, value]) => `#define ${macro} ${value}`),
    '#if 0',
    ...candidates.flatMap((file) => [
      `#elif __has_include(${file})`,
      ...(isCurand ? ['#include <library_types.h>'] : []),
      `#include ${file}`,
    ]),
    '#else',
    otherwise,
    '#endif',
    ...changed.map((macro) => `#pragma pop_macro("${macro}")`),
    '',
  ].join('\n');
}

export interface ToolkitHeaders {
  /** Stand-ins to write, by the name that is included. */
  standIns: [string, string][];
  /** The unit's own folders. Those of a toolkit are left out, or its runtime's headers would hide the CPU device's. */
  includeDirs: string[];
  /** To search last. */
  libraryDirs: string[];
}

export function toolkitHeaders(unit: Unit, toolkit: Toolkit | undefined): ToolkitHeaders {
  const { settings, reached, outsideIncludes, language } = unit;
  const isToolkits = (folder: string) =>
    toolkit?.includeDirs.some((own) => path.resolve(own) === path.resolve(folder)) ||
    reached.includes(path.join(folder, 'cuda_runtime_api.h'));
  const listed = settings.includeDirs.filter(isToolkits);
  const folders = [...listed, ...(toolkit?.includeDirs ?? [])];
  const namesIn = (folder: string) =>
    reached.filter((file) => isInside(folder, file)).map((file) => withSlashes(path.relative(folder, file)));
  const names = new Set([...outsideIncludes, ...listed.flatMap(namesIn).filter(isHostCapable)]);

  // The rewriter reads a refusal in a CUDA file. For a host file, a header that is missing says as much.
  const standIns = [...names].flatMap((name): [string, string][] => {
    if (!/^\w[\w/]*(\.\w+)?$/.test(name) || !featureOfHeader(name)) return [];
    const refusal = language === 'cuda' ? `__warpbench_header__ "${name}"\n` : undefined;
    if (!isHostCapable(name) || folders.length === 0) return refusal ? [[name, refusal]] : [];
    return [[name, forwarder(name, folders, refusal ?? `#error "the CPU device does not support <${name}>"`)]];
  });
  return {
    standIns,
    includeDirs: settings.includeDirs.filter((folder) => !listed.includes(folder)),
    libraryDirs: standIns.some(([name]) => isHostCapable(name)) ? folders : [],
  };
}
