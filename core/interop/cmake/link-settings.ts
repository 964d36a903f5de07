/** A target's libraries, linker options and build steps. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { isPackageFolder, KNOWN_PACKAGES } from '../../../protocol/library';
import { isLibraryFile } from '../../../protocol/link-properties';
import { flagsFor, type Settings } from '../../../protocol/properties';
import { bindMacros } from '../../libraries/build-steps';
import { UserError } from '../../user-error';
import { grouped, type CompileContext } from './compile-settings';
import { command, escapedItem, ifElse, perConfiguration, SOURCE_DIR } from './syntax';

const TOOLKIT_LIBRARY = /^(cu(blas|blasLt|fft|fftw|rand|sparse|solver)|npp\w+|nv(rtc|jpeg))(_static)?$/;
const RUNTIMES = { static: ['CUDA::cudart_static'], shared: ['CUDA::cudart'], none: [] };

/** CMake's own way to find a package, and what to link. */
const FINDERS = new Map([
  ['opencv4', { find: 'find_package(OpenCV REQUIRED)', link: '${OpenCV_LIBS}' }],
  ['OpenCL', { find: 'find_package(OpenCL REQUIRED)', link: 'OpenCL::OpenCL' }],
]);

function packageOf(entry: string): { find: string[]; link: string } {
  const known = KNOWN_PACKAGES.find(({ name, title }) =>
    [name, title].some((word) => word.toLowerCase() === entry.toLowerCase()),
  );
  const name = known?.name ?? entry;
  if (known?.toolkitLibraries) return { find: [], link: `CUDA::${name}` };
  const finder = FINDERS.get(name);
  if (finder) return { find: [finder.find], link: finder.link };
  const prefix = name.replace(/\W/g, '_');
  const find = command('pkg_check_modules', [prefix, 'REQUIRED', 'IMPORTED_TARGET'], [escapedItem(name)]);
  return { find: ['find_package(PkgConfig REQUIRED)', ...find], link: `PkgConfig::${prefix}` };
}

/** CMake quotes a library's full path, but hands a name or a flag to the shell as it is. */
function plainLibrary(item: string, projectFile: string): string {
  if (path.win32.isAbsolute(item) || !/[`$;&|<>\r\n]/.test(item)) return item;
  throw new UserError('invalid-sheet', t`CMake cannot link ${item}, since a shell would act on its name.`, {
    file: projectFile,
    fix: t`Name the library by its path, under "link.libraries".`,
  });
}

export function linkSettings(
  { target, id, places }: CompileContext,
  references: string[],
  usesToolkit: boolean,
): string[] {
  const each = (itemsOf: (settings: Settings) => string[]) =>
    perConfiguration(new Map([...target.settings].map(([name, settings]) => [name, itemsOf(settings)])));
  const library = (written: string) => {
    if (isLibraryFile(written)) return [places.absolute(written)];
    const name = plainLibrary(written, target.project.file).replace(/\.lib$/i, '');
    if (/^cuda(rt(_static)?|devrt)$/.test(name)) return [];
    return [name === 'cuda' ? 'CUDA::cuda_driver' : TOOLKIT_LIBRARY.test(name) ? `CUDA::${name}` : escapedItem(name)];
  };
  const packages = (settings: Settings) => settings.packages.filter((entry) => !isPackageFolder(entry)).map(packageOf);
  const linked = each((settings) => [
    ...references,
    ...settings['link.libraries'].flatMap(library),
    ...packages(settings).map(({ link }) => link),
    ...(usesToolkit ? RUNTIMES[settings['cuda.runtime']] : []),
  ]);
  const forLinker = (linker: 'gccLink' | 'msvcLink') => {
    // A linker wants libraries after the objects, and CMake puts options before them.
    const isLibrary = (flag: string) => /^-l|^[^-/].*\.(lib|obj|res)$|\.(a|o|so)$/i.test(flag);
    const flags = (settings: Settings) =>
      flagsFor(linker, { ...settings, 'link.libraries': [], 'link.libraryDirs': [] }).map((flag) =>
        places.text(isLibrary(flag) ? plainLibrary(flag, target.project.file) : flag),
      );
    const options = each((settings) => grouped(flags(settings).filter((flag) => !isLibrary(flag))));
    return [
      ...command(
        'target_link_options',
        [id, 'PUBLIC'],
        options.map((option) => `$<HOST_LINK:${option}>`),
      ),
      ...command(
        'target_link_libraries',
        [id, 'PUBLIC'],
        each((settings) => flags(settings).filter(isLibrary)),
      ),
    ];
  };
  const headerFolders = each(({ packages: entries }) =>
    entries
      .filter(isPackageFolder)
      .flatMap((folder) => [path.join(folder, 'include'), folder].map((one) => places.absolute(one))),
  );
  const deviceFlags = each((settings) => grouped(settings['link.deviceFlags'].map((flag) => places.text(flag))));
  return [
    ...new Set([...target.settings.values()].flatMap(packages).flatMap(({ find }) => find)),
    ...command('target_include_directories', [id, 'PUBLIC'], headerFolders),
    ...command(
      'target_link_directories',
      [id, 'PUBLIC'],
      each((settings) => settings['link.libraryDirs'].map((one) => places.absolute(one))),
    ),
    ...command('target_link_libraries', [id, 'PUBLIC'], linked),
    // Once more, for archives that use each other without saying so.
    ...command('target_link_libraries', [id, 'PUBLIC'], references.length > 1 ? references : []),
    ...command(
      'target_link_options',
      [id, 'PRIVATE'],
      deviceFlags.map((flag) => `$<DEVICE_LINK:${flag}>`),
    ),
    ...ifElse('MSVC', forLinker('msvcLink'), forLinker('gccLink')),
  ];
}

/** The default configuration's commands, for the shell of the system that exports them. */
export function buildSteps({ target: { configured, project }, id, places }: CompileContext): string[] {
  const { settings, builtIns } = configured;
  if (!settings['build.stepsEnabled']) return [];
  const isCmd = process.platform === 'win32';
  const folder = project.folder === places.folder ? SOURCE_DIR : places.absolute(project.folder);
  const macros = new Map([
    ...Object.entries({ ...settings.macros, ...builtIns }).map(([name, value]) => [name, places.text(value)] as const),
    ...Object.entries({
      SheetDir: folder,
      Configuration: '$<CONFIG>',
      TargetPath: `$<TARGET_FILE:${id}>`,
      TargetDir: `$<TARGET_FILE_DIR:${id}>/`,
      OutDir: `$<TARGET_FILE_DIR:${id}>/`,
      TargetFileName: `$<TARGET_FILE_NAME:${id}>`,
      TargetName: `$<TARGET_FILE_PREFIX:${id}>$<TARGET_FILE_BASE_NAME:${id}>`,
    }),
  ]);
  const fail = (message: string) => new UserError('invalid-sheet', `${message}.`, { file: project.file });
  const words = (written: string[]) => [
    ...written.flatMap((text) => {
      const { line, variables } = bindMacros(text, (name) => macros.get(name) ?? `$ENV{${name}}`, fail, isCmd);
      const shell = isCmd ? ['cmd', '/d', '/v:on', '/c'] : ['sh', '-c'];
      const values = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
      // Make would take $(...) for a variable of its own.
      return [
        'COMMAND',
        '${CMAKE_COMMAND}',
        '-E',
        'env',
        ...values,
        ...shell,
        escapedItem(line.replaceAll('$(', '$( ')).replaceAll('\\;', '$<SEMICOLON>'),
      ];
    }),
    ...(written.length > 0 ? ['WORKING_DIRECTORY', folder, 'VERBATIM'] : []),
  ];
  const before = command('add_custom_target', [`${id}_before`], words(settings['build.before']));
  return [
    ...before,
    ...(before.length > 0 ? [`add_dependencies(${id} ${id}_before)`] : []),
    ...command('add_custom_command', ['TARGET', id, 'POST_BUILD'], words(settings['build.after'])),
  ];
}
