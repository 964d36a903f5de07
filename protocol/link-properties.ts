/** The linker's properties. */
import { t } from './i18n';
import { choice, each, list, verbatim } from './property-types';

/** A library is a file if it has a folder or a library's extension; otherwise it is a name to search for. */
export const isLibraryFile = (library: string): boolean => /[\\/]|\.(a|o|obj|dylib|so[.\d]*)$/.test(library);
const libraryName = (library: string) => library.replace(/\.lib$/i, '');

export const LINKER = {
  'cuda.runtime': choice(['static', 'shared', 'none'], {
    page: 'Linker',
    label: t`CUDA Runtime`,
    help: t`How the CUDA runtime library is linked. A static one needs only the driver where the program runs.`,
    visualStudio: 'CudaRuntime',
    scope: 'target',
    default: 'static',
  }),
  'link.libraryDirs': list('path', {
    page: 'Linker',
    label: t`Library Directories`,
    help: t`Folders searched for libraries, when linking and, except on Windows, when the program starts.`,
    visualStudio: 'AdditionalLibraryDirectories',
    scope: 'target',
    flags: {
      gccLink: (folders) => folders.flatMap((folder) => [`-L${folder}`, '-Xlinker', '-rpath', '-Xlinker', folder]),
      msvcLink: each('/LIBPATH:'),
    },
  }),
  'link.libraries': list('library', {
    page: 'Linker',
    label: t`Libraries`,
    help: t`Names such as cublas or cublas.lib, or paths to library files. The device link sees them too.`,
    visualStudio: 'AdditionalDependencies',
    scope: 'target',
    flags: {
      gccLink: (items) => items.map((item) => (isLibraryFile(item) ? item : `-l${libraryName(item)}`)),
      msvcLink: (items) => items.map((item) => (isLibraryFile(item) ? item : `${libraryName(item)}.lib`)),
    },
  }),
  'link.extraFlags': list('text', {
    page: 'Linker',
    label: t`Additional Linker Options`,
    help: t`Passed to the host compiler's link step, one argument per entry.`,
    visualStudio: 'AdditionalOptions',
    scope: 'target',
    flags: { gccLink: verbatim, msvcLink: verbatim },
  }),
  'link.deviceFlags': list('text', {
    page: 'Linker',
    label: t`Additional Device Link Options`,
    help: t`Passed to nvcc -dlink, which runs when any file has relocatable device code.`,
    visualStudio: 'AdditionalOptions',
    scope: 'target',
    flags: { deviceLink: verbatim },
  }),
};
