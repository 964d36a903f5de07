/**
 * Tells code that is not the user's from its path, so that a call or a finding goes on the user's own line. A project
 * may well have `include/cuda/kernels.cuh` or `libcustom.so`, so nothing is told by a prefix alone.
 */

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

const INSTALLED = /^\/(usr\/)?lib(32|64|exec)?\/|\/(site|dist)-packages\//;

const SOURCE = anyOf(
  INSTALLED,
  /^\/usr\/include\/|^\/(usr\/local|opt)\/cuda[^/]*\/include\/|\/targets\/\w+-linux\/include\//,
  /\/(NVIDIA GPU Computing Toolkit|Microsoft Visual Studio)\//,
  /\/include\/(c\+\+|cccl|crt|cub|thrust)\/|\/include\/cuda\/(std\/|__|\w+$)|\/cuda_runtime(_api)?\.h$/,
  /\/native-kernels\/(compat|cpu-runtime|include|matlab|python|trace)\/|\.cudafe1\./,
  // The C library's own debug information mostly names its files from the folder that it was built in.
  /^(?!\/|\w:)|\/sysdeps\//,
);

const MODULE = anyOf(
  INSTALLED,
  /\/bin\/(python[\d.]*|octave(-[\w.-]+)?)$/,
  /\/lib(c|gcc_s|stdc\+\+|python[\d.]+|oct(ave|interp|mex))\.so[\d.]*$/,
  /\/libcu(blas(Lt)?|dnn(_\w+)?|dss|fftw?|file|rand|solver(Mg)?|sparse(Lt)?|tensor)\.so[\d.]*$/,
  /\/lib(nccl|npp(c|s|i[a-z]{1,3})|nv(JitLink|idia-[\w-]+|infer|jpeg|rtc(-builtins)?))\.so[\d.]*$/,
);

export const isForeignSource = (file: string): boolean => SOURCE.test(file.replaceAll('\\', '/'));

/** A program or library with no lines of the user's. The larger ones take seconds to read. */
export const isForeignModule = (file: string): boolean => MODULE.test(file);

/** Those that every call passes through. */
export const isCudaModule = (file: string): boolean => /\/lib(cuda|cudart|cupti|warpbench-trace)\.so[^/]*$/.test(file);
