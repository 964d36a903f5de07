import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../protocol/i18n';
import { hashOf } from '../fingerprint';
import { ignoringFailure } from '../ignoring-failure';
import { installedPath } from '../paths';
import { optionFilesOf } from '../project/extra-flags';
import type { Toolchain } from '../toolchain/toolchain';
import { parseDependencies } from './dependency-file';
import { wasSavedSince, type FileStamps } from './file-stamps';
import { describeChangedFiles, describeChangedOptions } from './rebuild-reasons';
import type { Step } from './step';

/** Hashes of all that decides a step's output, other than what its files hold. */
type Keys = Record<'toolchain' | 'command' | 'files', string>;

/** What a step last ran and read. */
interface StepRecord {
  keys: Keys;
  options: string[];
  /** Null for a file that did not exist. */
  stamps: Record<string, string | null>;
  log: string;
}

/** The log of the step's last run if running it again would give the same output, or else why it would not. */
export type Verdict = { log: string } | { reason: string };

const COMPILER_VARIABLES =
  /^(NVCC_\w+|\w+_FLAGS|CPATH|C(PLUS)?_INCLUDE_PATH|LIBRARY_PATH|COMPILER_PATH|GCC_EXEC_PREFIX|SOURCE_DATE_EPOCH|INCLUDE|LIB|_?CL_?|_?LINK_?)$/;

/** Those that change what compilers read or do. */
export const compilerVariables = ({ environment }: Toolchain): [string, string | undefined][] =>
  Object.entries(environment).filter(([name]) => COMPILER_VARIABLES.test(name));

const optionsOf = ({ actions, files = {} }: Step) => [
  ...actions.flatMap((action) => ('run' in action ? [] : action.args)),
  ...Object.values(files).flatMap((text) => text.split('\n')),
];

/** Decides which steps are up to date. */
export class StepRecords {
  private readonly variables: [string, string | undefined][];

  constructor(
    private readonly workDir: string,
    private readonly toolchain: Toolchain,
    private readonly stamps: FileStamps,
  ) {
    this.variables = compilerVariables(toolchain);
  }

  judge(step: Step): Verdict {
    // Another process may have rebuilt a shared output since it was last looked at.
    this.stamps.anew(step.output);
    const verdict = ignoringFailure(() => this.compare(step, this.recordOf(step)));
    return verdict ?? { reason: t`not built before` };
  }

  /** All that `judge` will look at. */
  filesToJudge(step: Step): string[] {
    return ignoringFailure(() => Object.keys(this.recordOf(step).stamps)) ?? [];
  }

  /** All that `remember` will look at. */
  filesToRemember(step: Step): string[] {
    return [step.output, ...this.declaredInputs(step), ...(this.listedBy(step) ?? [])];
  }

  /** Call before running a step, so that an interrupted one is never taken for finished. */
  forget(step: Step): void {
    rmSync(this.fileOf(step), { force: true });
  }

  /** After the step's actions have run. False if their output cannot be trusted again. */
  remember(step: Step, log: string, startedMs: number): boolean {
    const listed = this.listedBy(step);
    for (const file of listed ?? []) this.stamps.anew(file);
    return this.rememberRead(step, log, startedMs, listed);
  }

  /** `read` are the headers, whose stamps are not looked at again. */
  rememberRead(step: Step, log: string, startedMs: number, read: string[] | undefined): boolean {
    const stamps: StepRecord['stamps'] = { [step.output]: this.stamps.anew(step.output)?.stamp ?? null };
    const declared = this.declaredInputs(step);
    for (const file of declared) this.stamps.anew(file);
    for (const file of [...declared, ...(read ?? [])]) {
      const found = this.stamps.of(file);
      if (wasSavedSince(found, startedMs)) return false;
      stamps[file] = found?.stamp ?? null;
    }
    if (!read) return false;
    const record: StepRecord = { keys: this.keysOf(step), options: optionsOf(step), stamps, log };
    mkdirSync(path.dirname(this.fileOf(step)), { recursive: true });
    writeFileSync(this.fileOf(step), JSON.stringify(record));
    return true;
  }

  private recordOf(step: Step): StepRecord {
    return JSON.parse(readFileSync(this.fileOf(step), 'utf8')) as StepRecord;
  }

  /** The headers that the compiler says it read. Undefined if it should have said and has not. */
  private listedBy({ dependencies }: Step): string[] | undefined {
    if (!dependencies) return [];
    const text = ignoringFailure(() => readFileSync(this.stamps.resolve(dependencies.file), 'utf8'));
    if (text === undefined) return undefined;
    return text ? parseDependencies(text, dependencies.format) : [];
  }

  private compare(step: Step, record: StepRecord): Verdict {
    const keys = this.keysOf(step);
    if (keys.toolchain !== record.keys.toolchain) return { reason: t`the toolchain or its environment changed` };
    if (keys.command !== record.keys.command)
      return { reason: describeChangedOptions(record.options, optionsOf(step)) };
    const changed = Object.keys(record.stamps).filter(
      (file) => (this.stamps.of(file)?.stamp ?? null) !== record.stamps[file],
    );
    if (changed.length > 0) return { reason: describeChangedFiles(changed, step) };
    return keys.files === record.keys.files ? { log: record.log } : { reason: t`its includes lead to other files` };
  }

  private declaredInputs(step: Step): string[] {
    const tools = step.actions.map((action) => ('run' in action ? installedPath('dist', 'cli.cjs') : action.program));
    const optionFiles = step.unit ? optionFilesOf(step.unit.settings) : [];
    return [...tools, ...optionFiles, ...step.inputs, ...step.after.map(({ output }) => output)];
  }

  private keysOf(step: Step): Keys {
    const { host, toolkit } = this.toolchain;
    const usesToolkit = step.actions.some((action) => 'program' in action && action.program === toolkit?.nvcc);
    return {
      toolchain: hashOf([host, usesToolkit && toolkit, this.variables]),
      command: hashOf([step.actions, step.files, step.shortcut !== undefined]),
      // The files reached are in the key because a new header can shadow one that has not changed.
      files: hashOf([this.declaredInputs(step), step.unit?.reached, step.unit?.alsoFound]),
    };
  }

  private fileOf(step: Step): string {
    return step.shared ? `${step.output}.json` : path.join(this.workDir, 'records', `${hashOf(step.output)}.json`);
  }
}
