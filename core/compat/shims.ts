/** What old CUDA and Microsoft's compiler had, and how each is put back. */
import { t } from '../../protocol/i18n';
import {
  callConsole,
  declareReference,
  markBookConstructor,
  returnFromMain,
  unquoteSymbol,
  voteBy,
  widenBookTable,
  widenFormat,
  type Repair,
} from './repairs';

export interface Shim {
  /** For the build log. One that has only macros is reported by the names that were used. */
  title?: string;
  /** Only a file whose text has this can need the shim, which spares reading the rest closely. */
  hint?: RegExp;
  /** The major version of the first toolkit that needs it. */
  removedIn?: number;
  /** Windows has it. */
  isMicrosoft?: boolean;
  /** In `native-kernels/compat`. */
  header?: string;
  /** Each is defined for a file that uses the name, unless the project defines it. */
  macros?: Record<string, string>;
  /** For `#if`, around the macros. */
  condition?: string;
  /** A file needs the shim if this changes it. */
  repair?: Repair;
  /** Says whether a file needs the shim, from the words that it and its headers use. */
  isUsed?: (uses: (word: string) => boolean) => boolean;
  /** The shim changes this type, so every file of the program that names it must get the shim too. */
  changesType?: string;
  /** A project that defines this has a shim of its own. */
  provides?: string;
  /** For clangd, which reads the file unrepaired. */
  editorText?: string;
}

const mapped = (names: string[], replacement: (name: string) => [string, string]) =>
  Object.fromEntries(names.map(replacement));

const REMOVED_FIELDS = [
  'clockRate',
  'memoryClockRate',
  'deviceOverlap',
  'kernelExecTimeoutEnabled',
  'computeMode',
  'maxTexture1DLinear',
  'singleToDoublePrecisionPerfRatio',
  'cooperativeMultiDeviceLaunch',
];

const CUDA_SHIMS: Shim[] = [
  {
    title: t`texture references`,
    hint: /\b(texture|surface)\s*<|cudaBindTexture|\b(tex|surf)(\dD|Cubemap)/,
    removedIn: 12,
    header: 'removed/texture_references.h',
    repair: declareReference,
    provides: 'cudaBindTexture',
    // clang leaves this header out.
    editorText: '#if __has_include(<surface_indirect_functions.h>)\n#include <surface_indirect_functions.h>\n#endif',
  },
  {
    title: t`removed cudaDeviceProp fields`,
    hint: new RegExp(['cudaDeviceProp', ...REMOVED_FIELDS].join('|')),
    removedIn: 13,
    header: 'removed/device_properties.h',
    isUsed: (uses) => uses('cudaDeviceProp') && REMOVED_FIELDS.some((field) => uses(`.${field}`)),
    changesType: 'cudaDeviceProp',
  },
  {
    title: t`prefetching and advice by device number`,
    hint: /cudaMem(PrefetchAsync|Advise|Location)/,
    removedIn: 13,
    header: 'removed/managed_memory.h',
    isUsed: (uses) => (uses('cudaMemPrefetchAsync') || uses('cudaMemAdvise')) && !uses('cudaMemLocation'),
  },
  {
    removedIn: 13,
    macros: {
      cudaThreadExit: 'cudaDeviceReset',
      ...mapped(['Synchronize', 'SetLimit', 'GetLimit', 'SetCacheConfig', 'GetCacheConfig'], (call) => [
        `cudaThread${call}`,
        `cudaDevice${call}`,
      ]),
    },
  },
  {
    // These acted on the lanes that were running together. The mask is taken at the call, where they are.
    condition: '!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700',
    macros: mapped(['__shfl', '__shfl_up', '__shfl_down', '__shfl_xor', '__ballot', '__any', '__all'], (name) => [
      `${name}(...)`,
      `${name}_sync(__activemask(), __VA_ARGS__)`,
    ]),
  },
  ...(['any', 'all'] as const).map((name) => ({
    title: t`the vote ${name}()`,
    hint: new RegExp(String.raw`\b${name}\s*\(`),
    repair: voteBy(name),
    provides: name,
    editorText: `template <typename Vote> constexpr bool ${name}(Vote) { return true; }`,
  })),
  { title: t`symbols named by strings`, hint: /cuda\w+Symbol/, repair: unquoteSymbol },
  { title: t`cuComplex's constructor as device code`, hint: /cpu_bitmap\.h/, repair: markBookConstructor },
  { title: t`room for 64-bit pointers in dev_values`, hint: /\badd_to_table\b/, repair: widenBookTable },
];

const CHECKED_FUNCTIONS = ['fopen_s', 'sprintf_s', 'strcpy_s', 'strcat_s', 'scanf_s', 'sscanf_s', 'fscanf_s'];

const MICROSOFT_SHIMS: Shim[] = [
  { header: 'windows/declspec.h', macros: { '__declspec(what)': 'WARPBENCH_DECLSPEC_##what' } },
  {
    macros: {
      __int32: 'int',
      __int64: 'long long',
      __stdcall: '',
      __cdecl: '',
      __forceinline: 'inline',
      _tmain: 'main',
      _TCHAR: 'char',
      errno_t: 'int',
      _stricmp: 'strcasecmp',
      _strnicmp: 'strncasecmp',
      _snprintf: 'snprintf',
      _strdup: 'strdup',
      printf_s: 'printf',
      fprintf_s: 'fprintf',
    },
  },
  { header: 'windows/checked_functions.h', macros: mapped(CHECKED_FUNCTIONS, (name) => [name, `warpbench_${name}`]) },
  {
    title: '_mm_malloc',
    hint: /_mm_malloc/,
    header: 'windows/aligned_memory.h',
    isUsed: (uses) => uses('_mm_malloc'),
  },
  { title: t`console commands`, hint: /"(pause|cls)"/i, header: 'windows/console.h', repair: callConsole },
  { title: 'void main', hint: /\bvoid\s+main\b/, repair: returnFromMain, editorText: '#define main voidMain' },
  { title: t`%I64 formats`, hint: /I64/, repair: widenFormat },
];

export const SHIMS: Shim[] = [...CUDA_SHIMS, ...MICROSOFT_SHIMS.map((shim) => ({ ...shim, isMicrosoft: true }))];
