/** Runs one of nvcc's phases, or finds its result in the cache. */
import { mkdirSync, mkdtempSync, readFileSync, statfsSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { cacheKey, contentOf, readEntry, writeEntry, type Content } from '../../build/content-cache';
import { parseDependencies } from '../../build/dependency-file';
import { wasSavedSince } from '../../build/file-stamps';
import type { Session, Step } from '../../build/step';
import { compilerVariables } from '../../build/step-records';
import { ignoringFailure } from '../../ignoring-failure';
import type { Environment, ToolResult } from '../../process/run-tool';
import { unescapePath } from '../../source/preprocessed';
import { searchPath } from '../../toolchain/environment';
import { NotUnderstood } from './dry-run';
import { withoutDeviceBodies, withPlaceholder } from './host-object';
import { PLANNED_FOLDER, type Phase } from './phase-plan';

export interface PhaseResult extends ToolResult {
  /** In the order of the phase's outputs. */
  contents: Content[];
  /** The headers that it read, each with its version. Null if one was saved while it ran. */
  headers: Record<string, string | null> | null;
  ran: boolean;
}

type Facts = Pick<PhaseResult, 'log' | 'headers'>;

/** Raise this when the same key would come to stand for other contents. */
const FORMAT = 1;
/** NVIDIA's tools do not all notice a failed write. */
const MIN_FREE_BYTES = 1024 * 1024;

const usesHostCompiler = ({ kind }: Phase) => kind === 'preprocess' || kind === 'host compile';

const sourcesOfPtx = ({ bytes }: Content) =>
  Array.from(bytes.toString().matchAll(/\.file\s+\d+ "(.*)"/g), ([, file = '']) => unescapePath(file));

export class PhaseRunner {
  private ownFolder: string | undefined;
  /** The hash of each file in that folder. */
  private readonly written = new Map<string, string>();
  private readonly environment: Environment;

  constructor(
    private readonly session: Session,
    private readonly step: Step,
    variables: Record<string, string>,
  ) {
    this.environment = { ...session.environment, ...variables };
  }

  /** Leaves out the name of the work folder, so that a check, a build and a build with `--set` share their work. */
  keyOf(phase: Phase, inputs: Content[]): string {
    const { workDir, toolchain, stamps } = this.session;
    const program = this.programOf(phase);
    const args = phase.args.map((arg) => arg.replace(workDir, ''));
    const responseFiles = args.flatMap((arg) => (arg.startsWith('@') ? [this.step.files?.[arg.slice(1)]] : []));
    return cacheKey([
      [FORMAT, path.dirname(workDir), program, stamps.of(program)?.stamp],
      [args.map((arg) => (arg.startsWith('@') ? '@' : arg)), responseFiles, inputs.map(({ hash }) => hash)],
      usesHostCompiler(phase) && [toolchain.host, compilerVariables(toolchain)],
      // A line table holds the time and size of each source, by which profilers notice that it has been edited.
      phase.kind === 'ptxas' && inputs.flatMap(sourcesOfPtx).map((file) => stamps.of(file)?.stamp),
      // A new header can hide one that has not changed.
      phase.kind === 'preprocess' && [this.step.unit?.reached, this.step.unit?.alsoFound],
    ]);
  }

  lookUp(key: string): PhaseResult | undefined {
    if (this.session.rebuild) return undefined;
    const entry = readEntry<Facts>(key, ({ headers }) =>
      Object.entries(headers ?? {}).every(([file, version]) => this.versionOf(file) === version),
    );
    return entry && { ...entry.facts, contents: entry.contents, ok: true, ran: false };
  }

  store(key: string, { ok, log, headers, contents }: PhaseResult): void {
    if (ok && headers) writeEntry<Facts>(key, { facts: { log, headers }, contents });
  }

  async run(phase: Phase, inputs: Content[]): Promise<PhaseResult> {
    phase.inputs.forEach((name, index) => this.provide(name, inputs[index]));
    const list = `${phase.outputs[0]}.d`;
    const args = [...phase.args, ...this.addedOptions(phase, list)].map((arg) =>
      arg.replace(PLANNED_FOLDER, this.folder),
    );
    const startedMs = Date.now();
    const result = await this.session.runTool({ program: this.programOf(phase), args }, this.environment);
    if (!result.ok) return { ...result, contents: [], headers: {}, ran: true };
    const { bavail, bsize } = statfsSync(this.pathOf(''));
    if (bavail * bsize < MIN_FREE_BYTES) throw new NotUnderstood(t`the disk is nearly full`);
    const contents = phase.outputs.map((name) => this.collect(phase, name));
    const headers = usesHostCompiler(phase) ? this.headersIn(list, startedMs) : {};
    return { ...result, contents, headers, ran: true };
  }

  async dispose(): Promise<void> {
    if (this.ownFolder !== undefined) await rm(this.pathOf(''), { recursive: true, force: true });
  }

  /** A new one for each run, since the tools of a killed build may still be writing to theirs. */
  private get folder(): string {
    if (this.ownFolder === undefined) {
      const prefix = path.join(this.session.workDir, PLANNED_FOLDER);
      mkdirSync(path.dirname(prefix), { recursive: true });
      this.ownFolder = path.relative(this.session.workDir, mkdtempSync(prefix));
    }
    return this.ownFolder;
  }

  private pathOf(name: string): string {
    return path.join(this.session.workDir, this.folder, name);
  }

  private programOf({ program }: Phase): string {
    const folders = path.isAbsolute(program) ? [''] : searchPath(this.environment);
    const found = folders.map((folder) => path.join(folder, program)).find((file) => this.session.stamps.of(file));
    if (found === undefined) throw new NotUnderstood(t`${program} was not found`);
    return found;
  }

  private addedOptions(phase: Phase, list: string): string[] {
    if (!usesHostCompiler(phase)) return [];
    // With -g, gcc would name the work folder in what it preprocesses.
    const isGcc = phase.kind === 'preprocess' && this.session.toolchain.host.family === 'gcc';
    return ['-MD', '-MF', `${PLANNED_FOLDER}/${list}`, ...(isGcc ? ['-fno-working-directory'] : [])];
  }

  private provide(name: string, content: Content | undefined): void {
    if (!content || this.written.get(name) === content.hash) return;
    writeFileSync(this.pathOf(name), content.bytes);
    this.written.set(name, content.hash);
  }

  /** What the host compiler will read is cleared of all that would make it run again for nothing. */
  private collect({ kind, outputs }: Phase, name: string): Content {
    const bytes = ignoringFailure(() => readFileSync(this.pathOf(name)));
    if (!bytes) throw new NotUnderstood(t`${kind} did not write ${name}`);
    const cleaners: Record<string, (text: string) => string> = {
      'cudafe++ 0': withoutDeviceBodies,
      'cicc 1': (stub) => stub.replaceAll(this.folder, PLANNED_FOLDER),
      'fatbinary 1': withPlaceholder,
    };
    const clean = cleaners[`${kind} ${outputs.indexOf(name)}`];
    const content = contentOf(clean ? Buffer.from(clean(bytes.toString('latin1')), 'latin1') : bytes);
    this.written.set(name, clean ? '' : content.hash);
    return content;
  }

  private headersIn(list: string, startedMs: number): PhaseResult['headers'] {
    const listed = parseDependencies(readFileSync(this.pathOf(list), 'utf8'), 'make');
    const files = listed.filter((file) => !file.startsWith(this.folder));
    const headers = Object.fromEntries(files.map((file) => [file, this.versionOf(file)]));
    const isUnsure = (file: string) => headers[file] === null || wasSavedSince(this.session.stamps.of(file), startedMs);
    return files.some(isUnsure) ? null : headers;
  }

  /** Each work folder has its own copies of staged and generated files, so those go by content. */
  private versionOf(file: string): string | null {
    const { workDir, stamps } = this.session;
    if (path.isAbsolute(file)) return stamps.of(file)?.stamp ?? null;
    return ignoringFailure(() => contentOf(readFileSync(`${workDir}/${file}`)).hash) ?? null;
  }
}
