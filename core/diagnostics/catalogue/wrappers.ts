/** Python and MATLAB, which run the compiler for the user. */
import { t } from '../../../protocol/i18n';
import type { Entry } from './entry';

export const WRAPPERS: Entry[] = [
  {
    code: 'compiler-output-undecodable',
    match: [/UnicodeDecodeError: '(?:utf-?8|gbk|ascii|cp\d+)' codec can't decode byte/],
    cause: t`Python read text in the wrong encoding. During a CUDA build that text is usually the compiler's own message, in the system's code page, and this error hides it.`,
    fix: t`Run the compiler's command by hand to see the message. Decode its output with errors='replace', or set VSLANG=1033 for English.`,
  },
  {
    code: 'pycuda-extern-c',
    match: [
      /more than one instance of overloaded function .* has "C" linkage/,
      /this declaration may not have extern "C" linkage/,
    ],
    cause: t`A C++ header is included inside extern "C". PyCUDA's SourceModule wraps the whole source that way.`,
    fix: t`Pass no_extern_c=True, and mark only the kernels extern "C".`,
  },
  {
    code: 'nvrtc-include-path',
    match: [/(?:cannot|could not) open source file "[^"]*[\u0080-\uffff][^"]*"/],
    cause: t`The compiler cannot open a path that is not ASCII. If the file exists, its name was misread: NVRTC on Windows takes paths in the legacy code page.`,
    fix: t`Use an ASCII or relative path, or give NVRTC the header as text.`,
  },
  {
    code: 'nvrtc-compilation',
    match: [/NVRTC_ERROR_COMPILATION\b/],
    cause: t`A kernel compiled at run time has an error, which is in the compilation log and not in this status.`,
    fix: t`Print the log with nvrtcGetProgramLog. NVRTC has no system headers, so remove includes such as <stdio.h>.`,
  },
  {
    code: 'pytorch-without-cuda',
    match: [/Torch not compiled with CUDA enabled/],
    cause: t`The installed PyTorch is a build for the CPU only.`,
    fix: t`Replace it with a CUDA build that your driver supports.`,
  },
  {
    code: 'pytorch-toolkit-mismatch',
    match: [/The detected CUDA version \((?<version>[\d.]+)\) mismatches the version/],
    cause: t`The extension is being compiled with CUDA {version}, and PyTorch was built with another major version.`,
    fix: t`Point CUDA_HOME at a toolkit that matches torch.version.cuda.`,
  },
  {
    code: 'mex-compiler-missing',
    match: [/(?:No supported compiler|Supported compiler not) (?:or SDK )?(?:was found|detected)/],
    cause: t`MATLAB found no C++ compiler that its release supports. mexcuda does not accept MinGW.`,
    fix: t`Install a Visual Studio or gcc that your release lists, and run \`mex -setup C++\`.`,
  },
];
