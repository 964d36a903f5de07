import path from 'node:path';
import { isLibraryFile } from '../../protocol/link-properties';
import { flagsFor, PROPERTY_KEYS, type PropertyKey } from '../../protocol/properties';
import { splitUserFlags } from '../devices/gpu/nvcc-flags';
import { formatCommand, responseFileText, type ResponseSyntax } from '../process/quoting';
import { valuesOf } from '../project/extra-flags';
import { foldersIn } from '../toolchain/environment';
import { isClangCl } from '../toolchain/host-compiler';
import { baseCompileFlags, baseLinkFlags, isSourceCharset, linkerOf } from '../toolchain/msvc/flags';
import type { Toolchain } from '../toolchain/toolchain';
import { majorOf } from '../toolchain/versions';
import type { DeviceLink, PlanContext, Step, Unit } from './step';

/** Holds `warpbench_launches.h`. */
export const GENERATED_DIR = 'generated';

/** Windows allows 32,767 characters in a command. */
const MAX_COMMAND_CHARACTERS = 30_000;

export const usesMsvc = ({ toolchain }: PlanContext): boolean => toolchain.host.family === 'msvc';

export function objectFile(context: PlanContext, name: string): string {
  return `objects/${name}.${usesMsvc(context) ? 'obj' : 'o'}`;
}

/** Has the host compiler list the files that it reads, in a form that no UI language changes. */
export function trackHeaders(
  context: PlanContext,
  file: string,
): { flags: string[]; dependencies: Step['dependencies'] } {
  const make = ['-MD', '-MF', file];
  if (!usesMsvc(context)) return { flags: make, dependencies: { file, format: 'make' } };
  if (!isClangCl(context.toolchain.host))
    return { flags: ['/sourceDependencies', file], dependencies: { file, format: 'msvc' } };
  return { flags: make.map((flag) => `/clang:${flag}`), dependencies: { file, format: 'make' } };
}

/** A command, with its arguments in a response file if they are too long for Windows. */
export function fitted(
  program: string,
  args: string[],
  file: string,
  syntax: ResponseSyntax,
): Pick<Step, 'files' | 'actions'> {
  if (formatCommand({ program, args }, 'win32').length <= MAX_COMMAND_CHARACTERS)
    return { actions: [{ program, args }] };
  return { files: { [file]: responseFileText(args, syntax) }, actions: [{ program, args: [`@${file}`] }] };
}

function msvcFlags({ toolchain }: PlanContext, { language, settings }: Unit, keys: PropertyKey[]) {
  const own = settings['host.extraFlags'];
  const forwarded = language === 'cuda' ? splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags').host : [];
  return [
    ...baseCompileFlags(toolchain, settings, [...own, ...forwarded]),
    ...flagsFor('msvc', { ...settings, 'host.extraFlags': own.filter((flag) => !isSourceCharset(flag)) }, keys),
  ];
}

/** The host compiler's flags for a unit: its properties, less `omit`, and then the headers that Warpbench adds. */
export function hostFlags(context: PlanContext, unit: Unit, includeDirs: string[], omit: PropertyKey[] = []): string[] {
  const msvc = usesMsvc(context);
  const { remote, host } = context.toolchain;
  const omitted = unit.language === 'c' ? [...omit, 'standard', 'host.typeInfo'] : omit;
  const keys = PROPERTY_KEYS.filter((key) => !omitted.includes(key));
  const ownDirs = [GENERATED_DIR, `${context.nativeDir}/include`, ...includeDirs];
  const searching = (folder: string, isQuoted = false) => `${msvc ? '/I' : isQuoted ? '-iquote' : '-I'}${folder}`;
  return [
    ...(unit.forwarders ?? []).map(({ folder, isQuoted }) => searching(folder, isQuoted)),
    ...unit.quoteDirs.map((folder) => searching(folder, true)),
    ...(msvc ? msvcFlags(context, unit, keys) : flagsFor('gcc', unit.settings, keys)),
    // So that `__FILE__` names the user's own file, and not its copy on a remote machine.
    ...(remote && (host.family === 'gcc' || majorOf(host.version) > 9)
      ? [`-fmacro-prefix-map=${remote.folder}/files=`]
      : []),
    ...ownDirs.map((folder) => searching(folder)),
  ];
}

/** Compiles a C or C++ file with the host compiler alone. */
export function compileHostUnit(context: PlanContext, unit: Unit, includeDirs: string[]): Step {
  const output = objectFile(context, unit.id);
  const { flags, dependencies } = trackHeaders(context, `${output}.d`);
  const msvc = usesMsvc(context);
  const ending = msvc
    ? ['/c', unit.language === 'c' ? '/TC' : '/TP', unit.staged, `/Fo${output}`]
    : ['-c', '-x', unit.language, unit.staged, '-o', output];
  const args = [...hostFlags(context, unit, includeDirs), ...flags, ...ending];
  return {
    label: unit.label,
    unit,
    ...fitted(context.toolchain.host.program, args, `${output}.rsp`, msvc ? 'msvc' : 'gcc'),
    output,
    inputs: [unit.staged],
    dependencies,
    after: [],
  };
}

const JOINED_TO_SCRIPT = /^(@|-T|--?(script|version-script|dynamic-list)=|[/-](DEF|def):)/;
const TAKES_NO_INPUT = /^--?(Map|rpath(-link)?|dependency-file)$/;

function systemLibraryDirs({ platform, environment }: Toolchain): string[] {
  if (platform === 'win32') return foldersIn(environment, 'LIB');
  const multiarch = `/usr/lib/${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;
  return [
    ...foldersIn(environment, 'LIBRARY_PATH'),
    '/usr/local/lib',
    '/usr/local/lib64',
    multiarch,
    '/usr/lib64',
    '/usr/lib',
  ];
}

/** Every file that one of the user's libraries or linker scripts could be, so that a changed or newly shadowing one relinks. */
export function libraryCandidates({ settings, toolchain }: Pick<PlanContext, 'settings' | 'toolchain'>): string[] {
  const flags = settings['link.extraFlags']
    .flatMap((flag) => (flag.startsWith('-Wl,') ? flag.split(',').slice(1) : flag))
    .filter((flag) => flag !== '-Xlinker');
  const folders = [...settings['link.libraryDirs'], ...valuesOf(flags, '-L'), ...systemLibraryDirs(toolchain)];
  const given = flags
    .filter((_, index) => !TAKES_NO_INPUT.test(flags[index - 1] ?? ''))
    .map((flag) => flag.replace(JOINED_TO_SCRIPT, ''))
    .filter((flag) => path.isAbsolute(flag));
  return [...settings['link.libraries'], ...valuesOf(flags, '-l'), ...given].flatMap((library) => {
    const isExact = library.startsWith(':');
    if (!isExact && isLibraryFile(library)) return [library];
    const name = library.replace(/\.lib$/i, '');
    const files = isExact ? [library.slice(1)] : [`lib${name}.so`, `lib${name}.a`, `lib${name}.dylib`, `${name}.lib`];
    return folders.flatMap((folder) => files.map((file) => `${folder}/${file}`));
  });
}

export function linkProgram(context: PlanContext, objects: Step[], device: DeviceLink): Step {
  const { output, toolchain } = context;
  // The device brings its own runtime, and projects from Visual Studio list it.
  const isRuntime = (name: string) =>
    context.settings['cuda.runtime'] !== 'none' && /^cuda(rt(_static)?|devrt)(\.lib)?$/i.test(name);
  const settings = {
    ...context.settings,
    'link.libraries': context.settings['link.libraries'].filter((name) => !isRuntime(name)),
  };
  const msvc = usesMsvc(context);
  const after = [...objects, ...device.steps];
  const args = [
    ...(msvc ? baseLinkFlags(output, settings, device.args) : ['-o', output]),
    ...after.map((step) => step.output),
    ...flagsFor(msvc ? 'msvcLink' : 'gccLink', settings),
    ...device.args,
  ];
  const { program: compiler } = toolchain.host;
  return {
    label: 'link',
    ...fitted(msvc ? linkerOf(compiler) : compiler, args, 'link.rsp', msvc ? 'link' : 'gcc'),
    output,
    inputs: [...libraryCandidates({ settings, toolchain }), ...device.inputs],
    after,
  };
}
