/** Works out what each command of a dry run reads and writes, and refuses a plan where that is in any doubt. */
import path from 'node:path';
import type { Command } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { NotUnderstood, type DryRun } from './dry-run';

/** The folder that a plan keeps its files in. Each run puts a folder of its own in this one's place. */
export const PLANNED_FOLDER = 'temporary/nvcc-phases';

type PhaseKind = 'preprocess' | 'cudafe++' | 'cicc' | 'ptxas' | 'fatbinary' | 'host compile';

export interface Phase extends Command {
  kind: PhaseKind;
  /** Names in the planned folder. Each is an output of an earlier phase. */
  inputs: string[];
  /** Those that anything needs. The first is the main one. */
  outputs: string[];
}

const PLANNED_FILE = new RegExp(`(?:^|=)${PLANNED_FOLDER}/([\\w.-]+)$`);

/** Options of gcc and clang that neither read nor write a file, other than headers. */
const PLAIN_HOST_OPTION =
  /^-([DUIO].*|i(system|quote|nclude|dirafter).*|[Ecwxo]|W(?![alp],).*|g(\d|gdb\d?|dwarf-\d|line-tables-only)?|[fm].+|std(lib)?=.+|pthread|pedantic.*)$/;
const USES_OTHER_FILES =
  /^-f.*(profile|coverage|lto|plugin|dump|stack-usage|callgraph|list=|time-|opt-info|-record|pch|module|syntax-only|diagnostics-format)|^-m.*(native|llvm)/;
const TAKES_VALUE = /^-([DUIxo]|isystem|iquote|include|idirafter)$/;
/** These make NVIDIA's tools read more than the preprocessed source. */
const READS_OTHER_FILES = /^--?(show-src|optf|options-file)\b/;

export function checkHostOptions(args: string[]): void {
  const unknown = args.find(
    (arg, index) =>
      arg.startsWith('-') &&
      !TAKES_VALUE.test(args[index - 1] ?? '') &&
      (!PLAIN_HOST_OPTION.test(arg) || USES_OTHER_FILES.test(arg)),
  );
  if (unknown !== undefined) throw new NotUnderstood(t`${unknown} may read or write other files`);
}

function checkDeviceOptions(args: string[]): void {
  const unknown = args.find(
    (arg, index) =>
      READS_OTHER_FILES.test(arg) ||
      (arg.includes('/') && !PLANNED_FILE.test(arg) && !/^--(orig_src_\w+|ident=.*)$/.test(optionOf(args, index))),
  );
  if (unknown !== undefined) throw new NotUnderstood(t`${unknown} may read or write other files`);
}

const optionOf = (args: string[], index: number) =>
  (args[index]?.startsWith('-') ? args[index] : args[index - 1]) ?? '';

function valueOf({ args }: Command, option: string): string | undefined {
  const joined = args.find((arg) => arg.startsWith(`${option}=`))?.slice(option.length + 1);
  const value = joined ?? (args.includes(option) ? args[args.indexOf(option) + 1] : undefined);
  return value && path.posix.basename(value);
}

function kindOf({ program, args }: Command, hostProgram: string): PhaseKind {
  const name = path.posix.basename(program);
  if (name === 'cudafe++' || name === 'cicc' || name === 'ptxas' || name === 'fatbinary') return name;
  if (name === path.basename(hostProgram) && args.includes('-E')) return 'preprocess';
  if (name === path.basename(hostProgram) && args.includes('-c')) return 'host compile';
  throw new NotUnderstood(t`its plan runs ${name}`);
}

const OUTPUT_OPTIONS: Record<PhaseKind, string[]> = {
  preprocess: ['-o'],
  'cudafe++': ['--gen_c_file_name'],
  cicc: ['-o', '--stub_file_name'],
  ptxas: ['-o'],
  fatbinary: ['--create', '--embedded-fatbin'],
  'host compile': ['-o'],
};

function describe(command: Command, hostProgram: string): Phase {
  const kind = kindOf(command, hostProgram);
  (kind === 'preprocess' || kind === 'host compile' ? checkHostOptions : checkDeviceOptions)(command.args);
  const valuesOf = (options: string[]) => options.flatMap((option) => valueOf(command, option) ?? []);
  const makesId = command.args.includes('--gen_module_id_file');
  const outputs = valuesOf([...OUTPUT_OPTIONS[kind], ...(makesId ? ['--module_id_file_name'] : [])]);
  const unused = kind === 'cicc' ? valuesOf(['--gen_c_file_name', '--gen_device_file_name']) : [];
  const mentioned = command.args
    .filter((arg) => arg.includes(PLANNED_FOLDER))
    .map((arg) => PLANNED_FILE.exec(arg)?.[1] ?? arg);
  if (outputs.length === 0 || !outputs.every((name) => mentioned.includes(name))) {
    throw new NotUnderstood(t`${kind} writes to an unexpected place`);
  }
  return { ...command, kind, outputs, inputs: mentioned.filter((name) => ![...outputs, ...unused].includes(name)) };
}

/** The host code includes cicc's stub, which includes the fatbin. Neither is on the host compiler's command line. */
function includedByHostCode(phases: Phase[]): string[] {
  const named = (kind: PhaseKind, option: string) => {
    const names = new Set(phases.filter((phase) => phase.kind === kind).map((phase) => valueOf(phase, option)));
    const [name] = names;
    if (name === undefined || names.size > 1) throw new NotUnderstood(t`${kind} has no single ${option}`);
    return name;
  };
  return [named('cudafe++', '--stub_file_name'), named('cicc', '--include_file_name')];
}

/** In nvcc's order. The last is a host compile or, for device code alone, fatbinary. */
export function planPhases({ commands }: DryRun, hostProgram: string): Phase[] {
  const phases = commands.map((command) => describe(command, hostProgram));
  const [last, fatbins] = [phases.at(-1), phases.filter(({ kind }) => kind === 'fatbinary')];
  const ending = phases.slice(phases.findIndex(({ kind }) => kind === 'fatbinary' || kind === 'host compile'));
  if (!last || fatbins.length !== 1 || !/^fatbinary(,host compile)?$/.test(ending.map(({ kind }) => kind).join())) {
    throw new NotUnderstood(t`its plan does not end in one fatbin`);
  }
  if (last.kind === 'host compile') last.inputs.push(...includedByHostCode(phases));
  const written = new Set<string>();
  for (const { kind, inputs, outputs } of phases) {
    const stray = inputs.find((name) => !written.has(name)) ?? outputs.find((name) => written.has(name));
    if (stray !== undefined) throw new NotUnderstood(t`it is unclear what ${kind} does with ${stray}`);
    for (const name of outputs) written.add(name);
  }
  return phases;
}

/** The same cicc, made to work out the module id as it does for `nvcc -cubin`, so that it need not wait for cudafe++. */
export function guessingModuleId(cicc: Phase): { phase: Phase; given: string; guessed: string } | undefined {
  const given = valueOf(cicc, '--module_id_file_name');
  if (cicc.kind !== 'cicc' || given === undefined || !cicc.inputs.includes(given)) return undefined;
  const guessed = `${cicc.outputs[0]}.module_id`;
  const args = cicc.args.flatMap((arg) => {
    if (arg === '--module_id_file_name') return ['--gen_module_id_file', arg];
    return arg === `${PLANNED_FOLDER}/${given}` ? `${PLANNED_FOLDER}/${guessed}` : arg;
  });
  const inputs = cicc.inputs.filter((name) => name !== given);
  return { phase: { ...cicc, args, inputs, outputs: [...cicc.outputs, guessed] }, given, guessed };
}
