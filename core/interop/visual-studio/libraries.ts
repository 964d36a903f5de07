import { t } from '../../../protocol/i18n';
import type { Assignment } from '../options';
import type { Report } from './report';
import type { Place } from './xml';

/** Visual Studio links these into everything. */
const DEFAULTS = /^(kernel32|winspool|comdlg32|oleaut32|uuid|odbc32|odbccp32)$/;
const WINDOWS_ONLY =
  /^(user32|gdi32|advapi32|shell32|ole32|winmm|ws2_32|wsock32|comctl32|shlwapi|psapi|gdiplus|imm32|version|setupapi|crypt32|bcrypt|wldap32|iphlpapi|vfw32|dbghelp|dxgi|dxguid|dxerr\d*|d3d\w+|msvcrtd?|libcmtd?|legacy_stdio_definitions)$/;
const TOOLKIT = /^(cuda|cu(blas|blasLt|fft|fftw|rand|sparse|solver|dnn)|npp\w*|nv(rtc|jpeg|JitLink))(_static)?$/i;

/** What a Windows library is called on other systems. */
const ELSEWHERE: [RegExp, string[]][] = [
  [/^opengl32$/, ['-lGL']],
  [/^glu32$/, ['-lGLU']],
  [/^glew(32|64)?s?d?$/, ['-lGLEW', '-lGL']],
  [/^(free)?glut(32|64)?(_static)?d?$/, ['-lglut']],
  [/^glfw3?(dll|_mt)?$/, ['-lglfw']],
  [/^sdl2$/, ['-lSDL2']],
  [/^sdl2main$/, []],
  [/^zlib(static)?d?$/, ['-lz']],
  [/^pthreadvc\w+$/, ['-lpthread']],
  [/^nvml$/, ['-lnvidia-ml']],
];

const PACKAGES: [RegExp, string][] = [
  [/^(opencv_\w+|(cv|cvaux|cxcore|highgui)\d*d?)$/, 'opencv4'],
  [/^opencl$/, 'OpenCL'],
];

export interface LibraryContext {
  report: Report;
  /** Adds a reference to the project that builds a library of this name. False if the solution has none. */
  referTo(name: string): boolean;
}

/** `file` is a name such as cublas.lib, with no folder. */
export function mapLibrary(file: string, place: Place, context: LibraryContext): Assignment[] {
  const { report } = context;
  const name = file.replace(/\.lib$/i, '');
  const key = name.toLowerCase();
  const onWindows: Assignment = ['link.msvcFlags', [file]];
  const changed = (message: string, ...assignments: Assignment[]) => {
    report.changed(place, message);
    return assignments;
  };
  const dropped = (message: string) => {
    report.dropped(place, message);
    return [];
  };

  if (/^cudart(_static)?$/.test(key)) return changed(t`${file} is linked by "cuda.runtime".`);
  if (key === 'cudadevrt') return dropped(t`${file}: it is linked whenever device code needs it.`);
  if (/^(cutil|shrutils|rendercheckgl|paramgl)(32|64)?d?$/.test(key))
    return dropped(t`${file}: Warpbench has the old SDK's cutil.h built in.`);
  if (DEFAULTS.test(key)) {
    report.list(place, 'import-dropped', t`Visual Studio's default libraries`, file);
    return [];
  }
  if (WINDOWS_ONLY.test(key) || /\.(obj|res)$/.test(key)) {
    report.list(place, 'import-changed', t`Linked only with MSVC`, file);
    return [onWindows];
  }
  if (TOOLKIT.test(key)) return [['link.libraries', [key.replace('blaslt', 'blasLt').replace('jitlink', 'JitLink')]]];
  if (context.referTo(key)) return changed(t`${file} is now a reference to the project that builds it.`);
  const flags = ELSEWHERE.find(([pattern]) => pattern.test(key))?.[1];
  if (flags) {
    const message =
      flags.length > 0
        ? t`${file} is kept for MSVC, and is ${flags.join(' ')} elsewhere.`
        : t`${file} is kept for MSVC, and is not needed elsewhere.`;
    return changed(message, onWindows, ['link.gccFlags', flags]);
  }
  const known = PACKAGES.find(([pattern]) => pattern.test(key))?.[1];
  if (known) return changed(t`${file} is now the package ${known}.`, ['packages', [known]]);
  report.warn(place, t`${file} is linked as lib${name} away from Windows, and must be installed there.`);
  return [['link.libraries', [name]]];
}
