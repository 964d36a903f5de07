/** The host's linker. */
import { t } from '../../../protocol/i18n';
import { pattern, QUOTE, unresolvedSymbol, type Entry } from './entry';

const LIBRARIES: [title: string, library: string, symbols: RegExp][] = [
  ['cuBLASLt', 'cublasLt', /cublasLt[A-Z]\w*/],
  ['cuBLAS', 'cublas', /cublas[A-Z]\w*/],
  ['cuFFT', 'cufft', /cufft[A-Z]\w*/],
  ['cuRAND', 'curand', /curand[A-Z]\w*/],
  ['cuSPARSE', 'cusparse', /cusparse[A-Z]\w*/],
  ['cuSOLVER', 'cusolver', /cusolver[A-Z]\w*/],
  ['cuDNN', 'cudnn', /cudnn[A-Z]\w*/],
  ['cuFile', 'cufile', /cuFile[A-Z]\w*/],
  ['CUPTI', 'cupti', /cupti[A-Z]\w*/],
  ['NVRTC', 'nvrtc', /nvrtc[A-Z]\w*/],
  ['nvJitLink', 'nvJitLink', /_*nvJitLink[A-Z]\w*/],
  ['nvJPEG', 'nvjpeg', /nvjpeg[A-Z]\w*/],
  ['NCCL', 'nccl', /nccl[A-Z]\w*/],
  // A C++ function of the user's, such as cuAdd(int), is shown with its parameters.
  ['CUDA Driver API', 'cuda', /cu[A-Z]\w*(?![\w(:<])/],
];

export const LINK: Entry[] = [
  {
    code: 'device-link-missing',
    match: unresolvedSymbol(/__cudaRegisterLinkedBinary\w*/),
    cause: t`Objects with relocatable device code went to the host linker without a device link first.`,
    fix: t`Link with nvcc, or run nvcc -dlink on the objects and link its output too. In CMake, set CUDA_SEPARABLE_COMPILATION, and CUDA_RESOLVE_DEVICE_SYMBOLS for a static library.`,
  },
  {
    code: 'cuda-runtime-not-linked',
    match: unresolvedSymbol(/(?:__)?cuda[A-Z]\w*(?![\w(:<])/),
    cause: t`The CUDA runtime is not linked. nvcc adds it when it links, and other linkers must be told.`,
    fix: t`Link cudart after the objects (CUDA::cudart in CMake). In Warpbench, set "cuda.runtime" to static.`,
  },
  ...LIBRARIES.map(([title, library, symbols]) => ({
    code: 'cuda-library-not-linked',
    match: unresolvedSymbol(symbols),
    details: { title, library },
    cause: t`The program calls {title}, which is not linked. Including its header is not enough.`,
    fix: t`Add {library} to the libraries ("link.libraries", or -l{library} after the objects). Install it first if the toolkit lacks it.`,
  })),
  {
    code: 'openmp-not-linked',
    match: unresolvedSymbol(/(?:omp_[a-z]|GOMP_|__kmpc_)\w*(?![\w(:<])/),
    cause: t`The program uses OpenMP, which is not turned on.`,
    fix: t`Turn on "host.openmp", or give the compiler and the linker -fopenmp (to nvcc, -Xcompiler -fopenmp).`,
  },
  {
    code: 'main-missing',
    match: unresolvedSymbol(/main\b(?![:(])/),
    cause: t`None of the files that are built has a main function.`,
    fix: t`Add one, or build the file that has it together with this one.`,
  },
  {
    code: 'undefined-symbol',
    match: [
      pattern`undefined reference to ${QUOTE}(?<name>.+)${QUOTE}`,
      /ld(?:\.lld)?: (?:error: )?undefined symbol: (?<name>.+)/,
      /对‘(?<name>[^’]+)’未定义的引用/,
      /LNK20(?:19|01)\b[^"“]*["“](?<name>[^"”]+)/,
      /LNK20(?:19|01)\b.*?(?:symbol|Symbol|符号|符號|シンボル|기호) (?<name>[\w@?$]+)/,
    ],
    cause: t`\`{name}\` is declared and used, but none of the files and libraries that are linked defines it.`,
    fix: t`Add the source or library that defines it. Check that the declaration matches the definition, extern "C" included, and that a template's body is in its header.`,
  },
  {
    code: 'multiple-definition',
    match: [
      /[Mm]ultiple definition of [`'‘](?<name>[^'’]+)/,
      /duplicate symbol: (?<name>.+)/,
      /LNK2005\b ?: "(?<name>[^"]+)/,
      /LNK2005\b ?: (?<name>[\w@?$]+)/,
    ],
    cause: t`\`{name}\` is compiled more than once. Either a header defines it, or a source file is both included by another and built on its own.`,
    fix: t`Exclude an included source file from the build. In a header, mark the definition inline, or leave only a declaration.`,
  },
  {
    code: 'library-not-found',
    match: [
      /(?:cannot find|unable to find library|library not found for|找不到) -l(?<name>[\w+.-]+)/,
      pattern`LNK1(?:104|181)\b.*${QUOTE}(?<name>[^'"“”]+\.lib)${QUOTE}`,
    ],
    cause: t`The library {name} is in none of the folders that the linker searches.`,
    fix: t`Install it, or add its folder to the library directories ("link.libraryDirs", or -L). With no driver installed, the library cuda is in the toolkit's stubs folder.`,
  },
  {
    code: 'program-in-use',
    match: [/LNK1168\b/, /LNK1104\b.*\.(?:exe|dll|mexw64)\b/],
    cause: t`The linker cannot replace the program, most likely because it is still running or loaded.`,
    fix: t`Stop it and build again. In MATLAB, run \`clear mex\`.`,
  },
  {
    code: 'c-runtime-mismatch',
    match: [/LNK2038\b.*(?:RuntimeLibrary|_ITERATOR_DEBUG_LEVEL)/, /LNK4098\b.*(?:LIBCMT|MSVCRT)/],
    cause: t`Parts of the program were built for different C runtimes: /MD against /MT, or Debug against Release.`,
    fix: t`Choose one runtime for .cu files, C++ files and libraries alike ("host.runtime", or -Xcompiler=/MD for nvcc).`,
  },
  {
    code: 'machine-type-mismatch',
    match: [/LNK(?:1112|4272)\b/],
    cause: t`32-bit and 64-bit files are being linked together.`,
    fix: t`Build everything for x64, and use the toolkit's lib\\x64 folder.`,
  },
  {
    code: 'not-position-independent',
    match: [/relocation R_\w+ .*recompile with -fPIC/],
    cause: t`An object going into a shared library was not compiled as position-independent code.`,
    fix: t`Compile it with -fPIC, which for nvcc is -Xcompiler=-fPIC.`,
  },
];
