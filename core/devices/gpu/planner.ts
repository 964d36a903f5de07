import { existsSync } from 'node:fs';
import { isLibraryFile } from '../../../protocol/link-properties';
import { flagsFor, PROPERTY_KEYS, type Settings } from '../../../protocol/properties';
import { compileHostUnit, hostFlags, libraryCandidates, objectFile, usesMsvc } from '../../build/host-commands';
import type { DevicePlanner, Inspection, PlanContext, Step, Unit } from '../../build/step';
import { hashOf } from '../../fingerprint';
import { unlinkedTwinOf } from '../../libraries/output-names';
import { isStubs, type Toolkit } from '../../toolchain/toolkit';
import { launchGuard, restateMissingCupti, tracerEnvironment } from '../../trace/build-steps';
import { gencodeFlags, resolveArchitectures } from './architectures';
import { forwardToHost, splitUserFlags } from './nvcc-flags';
import { inPhases, type PhasedCommand } from './phases';

interface PhasedOptions extends Pick<PhasedCommand, 'keptDir' | 'onlyPreprocess'> {
  output: string;
  options: string[];
}

const KEEPS_FILES = /^--?(keep|save-temps)/;
const TURNS_ON_RELOCATABLE = /(^| )(-rdc|--relocatable-device-code)[= ]true|(^| )(-dc|--device-c)( |$)/;

export const isRelocatable = ({ language, settings }: Pick<Unit, 'language' | 'settings'>): boolean =>
  language === 'cuda' &&
  (settings['cuda.relocatable'] || TURNS_ON_RELOCATABLE.test(settings['cuda.extraFlags'].join(' ')));

const unitsOf = (steps: Step[]) => steps.flatMap(({ unit }) => unit ?? []);

/** The user's libraries that could hold device code. nvcc's shell sees them only as `libraries/N` links. */
export function deviceLibraryLinks(settings: Settings): Record<string, string> {
  const archives = settings['link.libraries'].filter(
    (library) => isLibraryFile(library) && /\.(a|o|lib|obj)$/.test(library),
  );
  return Object.fromEntries([
    ...settings['link.libraryDirs'].map((folder, index) => [`libraries/${index}`, folder]),
    ...archives.map((file, index) => [
      `libraries/${index}${/\.\w+$/.exec(file)?.[0]}`,
      [unlinkedTwinOf(file)].find(existsSync) ?? file,
    ]),
  ]);
}

/** Plans with nvcc. The host compiler links, as it does in Visual Studio and CMake. */
export function gpuPlanner(context: PlanContext, toolkit: Toolkit): DevicePlanner {
  const { host, gpus } = context.toolchain;
  const msvc = usesMsvc(context);
  const hostChoice = [...(msvc ? ['--use-local-env'] : []), '-ccbin', host.program];

  /** Architectures among the user's own options take the place of `auto`. */
  function architectureFlags(settings: Settings): string[] {
    const own = splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags').architectures;
    if (own.length > 0 && settings['cuda.architectures'].every((name) => name === 'auto')) return own;
    return [...gencodeFlags(resolveArchitectures(settings, toolkit, gpus)), ...own];
  }

  /** Traces and failed launches get their lines from addr2line, which can take the wrong file from DWARF 5. */
  function withReadableLines(unit: Unit): Unit {
    const { settings } = unit;
    if (context.toolchain.platform !== 'linux' || settings['host.debugInfo'] === 'none') return unit;
    // Choosing the version also chooses the full level, so the level follows it.
    const flags = ['-gdwarf-4', ...flagsFor('gcc', settings, ['host.debugInfo']), ...settings['host.extraFlags']];
    return { ...unit, settings: { ...settings, 'host.debugInfo': 'none', 'host.extraFlags': flags } };
  }

  /** nvcc's arguments for a unit with all its properties. `options` say how far to go. */
  function nvccArguments(unit: Unit, output: string, options: string[]) {
    const { settings } = unit;
    const user = splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags');
    // -G includes line information, and nvcc warns when given both.
    const keys = PROPERTY_KEYS.filter((key) => key !== 'cuda.lineInfo' || !settings['cuda.debugInfo']);
    const hostOptions = [...hostFlags(context, withReadableLines(unit), [], ['standard']), ...user.host];
    const { args, files } = forwardToHost(hostOptions, `${output}.rsp`, msvc ? 'msvc' : 'gcc');
    const own = flagsFor('nvcc', { ...settings, 'cuda.extraFlags': user.nvcc }, keys);
    return { args: [...hostChoice, ...options, ...own, ...args, '-x', 'cu', unit.staged], hostOptions, files };
  }

  function nvccStep(unit: Unit, output: string, options: string[]): Step {
    const { args, files } = nvccArguments(unit, output, options);
    const isPreprocessing = options.includes('-E');
    const ending = [...(isPreprocessing ? [] : ['-MD', '-MF', `${output}.d`]), '-o', output];
    return {
      label: unit.label,
      unit,
      files,
      actions: [{ program: toolkit.nvcc, args: [...args, ...ending] }],
      output,
      inputs: [unit.staged],
      dependencies: isPreprocessing
        ? { file: output, format: 'preprocessed' }
        : { file: `${output}.d`, format: 'nvcc' },
      after: [],
    };
  }

  /** Lets a step get its output from the phases of an nvcc command. */
  function withPhases(step: Step, unit: Unit, { output, options, ...wanted }: PhasedOptions): Step {
    const { settings } = unit;
    const isKeeping = settings['cuda.keep'] || settings['cuda.extraFlags'].some((flag) => KEEPS_FILES.test(flag));
    // On Windows nvcc's plan is written for cmd, and objects are not ELF.
    if (!settings['cuda.cachePhases'] || isKeeping || context.toolchain.platform !== 'linux') return step;
    const { files, ...command } = nvccArguments(unit, output, options);
    return {
      ...step,
      files: files && { ...step.files, ...files },
      shortcut: inPhases({ toolkit, ...command, ...wanted }),
    };
  }

  function compileCuda(unit: Unit): Step {
    const output = objectFile(context, unit.id);
    const options = ['-c', ...architectureFlags(unit.settings), '-Xptxas=-v'];
    return withPhases(nvccStep(unit, output, options), unit, { output, options });
  }

  /** A target that gets only PTX has no figures of its own, so ptxas is asked about the matching GPU. */
  const inspectedArchitectures = ({ settings }: Unit) => [
    ...new Set(architectureFlags(settings).map((flag) => flag.replace(/(?<=code=|^-arch=)compute_(\w+)$/, 'sm_$1'))),
  ];

  function inspect(unit: Unit): Inspection {
    const architectures = inspectedArchitectures(unit);
    const keptDir = `inspected/${unit.id}-${hashOf(architectures, 6)}`;
    const hostView = `inspected/${unit.id}.ii`;
    const keeping = ['--keep', `--keep-dir=${keptDir}`, ...(architectures.length > 1 ? ['--threads=0'] : [])];
    const phased = { output: `${keptDir}/device.fatbin`, options: ['-fatbin', ...architectures, '-Xptxas=-v'] };
    const compile = withPhases(nvccStep(unit, phased.output, [...phased.options, ...keeping]), unit, {
      ...phased,
      keptDir,
    });
    const forHost = nvccStep(unit, hostView, ['-E', '-w', '-U__CUDA_ARCH__']);
    // Code that does not ask which side it is on reads the same on both, so it is preprocessed once.
    const preprocess = unit.testsArchitecture
      ? forHost
      : withPhases(forHost, unit, { ...phased, onlyPreprocess: true });
    return { unit, hostView, keptDir, compile, preprocess };
  }

  function deviceLink(objects: Step[], output: string, options: string[]): Step {
    const { settings } = context;
    const links = Object.keys(deviceLibraryLinks(settings));
    const names = settings['link.libraries'].filter((library) => !isLibraryFile(library) && /^[\w.+-]+$/.test(library));
    const user = splitUserFlags(flagsFor('deviceLink', settings), 'link.deviceFlags');
    const position = settings.kind === 'executable' ? [] : ['-fPIC'];
    const code = msvc ? flagsFor('msvc', settings, ['host.runtime']) : position;
    const forwarded = forwardToHost([...code, ...user.host], `${output}.rsp`, msvc ? 'msvc' : 'gcc');
    const args = [
      ...hostChoice,
      ...new Set(options),
      ...forwarded.args,
      ...user.architectures,
      ...user.nvcc,
      '-Xnvlink=-v',
      '-dlink',
      ...objects.map((step) => step.output),
      ...links.map((link) => (link.includes('.') ? link : `-L${link}`)),
      ...names.map((name) => `-l${name.replace(/\.lib$/i, '')}`),
      '-o',
      output,
    ];
    const actions = [{ program: toolkit.nvcc, args }];
    return {
      label: 'device link',
      files: forwarded.files,
      actions,
      output,
      inputs: libraryCandidates(context),
      after: objects,
    };
  }

  function runtimeArguments(needsDeviceRuntime: boolean): string[] {
    const runtime = { static: ['cudart_static'], shared: ['cudart'], none: [] }[context.settings['cuda.runtime']];
    const libraries = [...(needsDeviceRuntime ? ['cudadevrt'] : []), ...runtime];
    const loaded = toolkit.libraryDirs.filter((folder) => !isStubs(folder));
    const settings = { ...context.settings, 'link.libraryDirs': loaded, 'link.libraries': libraries };
    const flags = flagsFor(msvc ? 'msvcLink' : 'gccLink', settings, ['link.libraryDirs', 'link.libraries']);
    if (msvc) return flags;
    return [
      ...flags,
      ...toolkit.libraryDirs.filter(isStubs).map((folder) => `-L${folder}`),
      '-lrt',
      '-lpthread',
      '-ldl',
    ];
  }

  return {
    compile: (unit) =>
      unit.language === 'cuda'
        ? compileCuda(unit)
        : { ...compileHostUnit(context, withReadableLines(unit), toolkit.includeDirs), unit },
    inspect,
    deviceCode: (unit, target) =>
      nvccStep(unit, 'device-code', [target.startsWith('sm_') ? '-cubin' : '-ptx', `-arch=${target}`]),
    linkInspected(compiled) {
      // A check builds no referenced library, so its device functions may not exist yet.
      const libraries = context.settings.references.length > 0 ? deviceLibraryLinks(context.settings) : {};
      if (!Object.values(libraries).every(existsSync)) return [];
      const steps = compiled.filter(({ unit }) => unit && isRelocatable(unit));
      const architectures = unitsOf(steps).flatMap(inspectedArchitectures);
      return steps.length > 0 ? [deviceLink(steps, 'inspected/linked.fatbin', ['-fatbin', ...architectures])] : [];
    },
    link(objects) {
      const linked = objects.filter(
        ({ unit }) =>
          unit && (isRelocatable(unit) || (unit.language === 'cuda' && unit.settings['cuda.extensibleWholeProgram'])),
      );
      const relocatable = linked.filter(({ unit }) => unit && isRelocatable(unit));
      const architectures = unitsOf(relocatable).flatMap(({ settings }) => architectureFlags(settings));
      const guard = launchGuard(context, toolkit);
      return {
        steps: [
          ...(relocatable.length > 0
            ? [deviceLink(relocatable, objectFile(context, 'device-link'), architectures)]
            : []),
          ...guard.steps,
        ],
        args: [...guard.args, ...runtimeArguments(linked.length > 0)],
        inputs: [],
      };
    },
    runEnvironment: tracerEnvironment(context, toolkit),
    restate: (diagnostic) => restateMissingCupti(diagnostic, context),
  };
}
