/** The properties that let one project serve Visual Studio, CMake and more than one system. */
import { t } from './i18n';
import { choice, list, text, verbatim } from './property-types';

export const ONE_COMPILER = {
  'host.msvcFlags': list('text', {
    page: 'Host',
    label: t`MSVC Compiler Options`,
    help: t`Passed to cl and to no other compiler, such as /bigobj or /DWIN32.`,
    scope: 'file',
    flags: { msvc: verbatim },
  }),
  'link.msvcFlags': list('text', {
    page: 'Linker',
    label: t`MSVC Linker Options`,
    help: t`Options and libraries for link.exe only, such as winmm.lib.`,
    scope: 'target',
    flags: { msvcLink: verbatim },
  }),
  'link.gccFlags': list('text', {
    page: 'Linker',
    label: t`GCC and Clang Linker Options`,
    help: t`Options and libraries for every linker but MSVC, such as -lGL.`,
    scope: 'target',
    flags: { gccLink: verbatim },
  }),
};

export const OTHER_TOOLS = {
  filter: text('text', {
    page: 'General',
    label: t`Filter`,
    help: t`The file's group in Visual Studio, such as Source Files/Kernels. Go to File by Filter and exported CMake use it.`,
    visualStudio: 'Filter',
    scope: 'only-file',
  }),
  buildSystem: choice(['auto', 'warpbench', 'cmake'], {
    page: 'CMake',
    label: t`Build System`,
    help: t`With auto, CMake builds a folder that has a CMakeLists.txt of its own, unless Sources are listed.`,
    scope: 'project',
    default: 'auto',
  }),
  'cmake.target': text('text', {
    page: 'CMake',
    label: t`CMake Target`,
    help: t`The target to build and run. Empty means the program that the file in front belongs to.`,
    scope: 'target',
  }),
  'cmake.preset': text('text', {
    page: 'CMake',
    label: t`CMake Preset`,
    help: t`The configure preset of CMakePresets.json, or none. Empty means the first that suits the configuration.`,
    scope: 'target',
  }),
  'cmake.options': list('text', {
    page: 'CMake',
    label: t`CMake Options`,
    help: t`Passed to cmake when it configures, such as -DWITH_TESTS=OFF, one argument per entry.`,
    scope: 'target',
  }),
};
