/** Turns a subject into a module. The blanked source is tried first, and the whole of it has the last word. */
import { readFile, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { architectureNumber } from '../../protocol/architectures';
import type { LabSetup } from '../../protocol/lab';
import type { Settings } from '../../protocol/properties';
import { GENERATED_DIR } from '../build/host-commands';
import { remoteBuilderFor } from '../build/remote-builder';
import { Staging } from '../build/staging';
import type { Unit } from '../build/step';
import { resolveArchitectures } from '../devices/gpu/architectures';
import { hashOf } from '../fingerprint';
import { SourceIndex } from '../source/source-index';
import { deviceSource } from './device-source';
import { constantNames, entryText } from './entry';
import { LabFailure } from './failure';
import { labDir } from './host-build';
import type { HostCommand } from './host-process';
import { compileWithTools, type Code } from './module-steps';
import { chooseNvrtc, NvrtcPool, nvrtcOptions } from './nvrtc';
import type { Subject } from './subject';

export interface Module extends Code {
  /** The same for the same device code. */
  key: string;
  compiler: NonNullable<LabSetup['compiler']>;
  compileMs: number;
}

/** Enough for Undo to be instant. */
const REMEMBERED_MODULES = 64;

/** The GPU that runs it decides, though the project may ask for its specific features, as with sm_90a. */
function targetOf({ build: { device, context } }: Subject, settings: Settings): string | undefined {
  const { toolkit, gpus } = context.toolchain;
  if (device.kind === 'cpu' || !toolkit) return undefined;
  const automatic = { ...settings, 'cuda.architectures': ['auto'], 'cuda.embedPtx': false };
  const [own = ''] = resolveArchitectures(automatic, toolkit, gpus.slice(0, 1));
  const isOwn = (name: string) =>
    name.slice(0, 3) === own.slice(0, 3) && architectureNumber(name) === architectureNumber(own);
  return settings['cuda.architectures'].find(isOwn) ?? own;
}

/** The named launches, and a library's export macros. */
const generatedHeaders = ({ build }: Subject) =>
  Object.fromEntries(Object.entries(build.workFiles.texts).filter(([name]) => name.startsWith(`${GENERATED_DIR}/`)));

export class Compiler {
  /** There is no module for blanked source that did not compile. */
  private readonly results = new Map<string, { module?: Module; workDir: string }>();
  private readonly nvrtc: NvrtcPool;
  private readonly limit = pLimit(availableParallelism());
  private readonly ownHeaders = new Map<string, Promise<string>>();
  private readonly running = new Set<Promise<unknown>>();
  private folders = 0;

  /** Unless it `keepsAll`, the files of old modules are deleted. */
  constructor(
    host: HostCommand,
    private readonly root: string,
    private readonly keepsAll = false,
  ) {
    this.nvrtc = new NvrtcPool(host);
  }

  /** `changes` are to the settings of the kernel's file. As many compiles run at once as there are cores. */
  compile(subject: Subject, signal?: AbortSignal, changes: Partial<Settings> = {}): Promise<Module> {
    const module = this.limit(() => this.compileNow(subject, changes, signal));
    const ended: Promise<unknown> = module.catch(() => {}).then(() => this.running.delete(ended));
    this.running.add(ended);
    return module;
  }

  /** Abort the compiles first. */
  async close(): Promise<void> {
    await this.nvrtc.close();
    await Promise.all(this.running);
  }

  private async compileNow(subject: Subject, changes: Partial<Settings>, signal?: AbortSignal): Promise<Module> {
    signal?.throwIfAborted();
    const { build, files, launch } = subject;
    const settings = { ...subject.unit.settings, ...changes, 'cuda.relocatable': false };
    const isCpu = build.device.kind === 'cpu';
    const library = isCpu ? undefined : chooseNvrtc(build.context.toolchain);
    const identity = [settings, entryText(subject, subject.sources)];
    if (isCpu || library) {
      const roots = [launch.kernel, ...constantNames(subject)];
      const texts = deviceSource(files, { roots, defines: settings.defines, hasLibrary: isCpu });
      const module = await this.once([identity, [...texts]], library ? 'NVRTC' : 'C++', async (workDir) => {
        const staged = await this.stage(subject, settings, new SourceIndex(texts), workDir);
        if (library) return this.withNvrtc(subject, staged, library, signal);
        return (await this.withTools(subject, staged, signal)).code;
      });
      if (module) return module;
    }
    const whole = [identity, files.map(({ source }) => source.text), generatedHeaders(subject)];
    return (await this.once(whole, isCpu ? 'C++' : 'nvcc', async (workDir) => {
      const { code, diagnose } = await this.withTools(
        subject,
        await this.stage(subject, settings, build.index, workDir),
        signal,
      );
      if (code) return code;
      throw new LabFailure(await diagnose());
    })) as Module;
  }

  private async once(
    identity: unknown,
    compiler: Module['compiler'],
    make: (workDir: string) => Promise<Code | undefined>,
  ) {
    const key = hashOf(identity);
    let result = this.results.get(key);
    if (!result) {
      const [workDir, startedMs] = [path.join(this.root, String(this.folders++)), performance.now()];
      const code = await make(workDir).catch(async (error: unknown) => {
        await rm(workDir, { recursive: true, force: true });
        throw error;
      });
      result = { workDir, module: code && { ...code, key, compiler, compileMs: performance.now() - startedMs } };
    }
    this.results.delete(key);
    this.results.set(key, result);
    const [oldest] = this.results;
    if (oldest && this.results.size > REMEMBERED_MODULES && !this.keepsAll) {
      this.results.delete(oldest[0]);
      await rm(oldest[1].workDir, { recursive: true, force: true });
    }
    return result.module;
  }

  private ownHeader({ build }: Subject, name: string): Promise<string> {
    const text = this.ownHeaders.get(name) ?? readFile(path.join(labDir(build.context), 'include', name), 'utf8');
    this.ownHeaders.set(name, text);
    return text;
  }

  private async stage(subject: Subject, settings: Settings, index: SourceIndex, workDir: string) {
    const { context, device } = subject.build;
    const staging = new Staging(index, workDir, device.kind === 'gpu' ? context.toolchain.toolkit : undefined);
    const parts = await Promise.all(subject.sources.map((source) => staging.stage(source, settings)));
    const unit: Unit = {
      ...subject.unit,
      id: 'lab',
      settings,
      staged: 'staged/lab.cu',
      reached: parts.flatMap(({ reached }) => reached),
      alsoFound: parts.flatMap(({ alsoFound = [] }) => alsoFound),
      quoteDirs: parts.flatMap(({ quoteDirs }) => quoteDirs),
      forwarders: parts.flatMap(({ forwarders = [] }) => forwarders),
      outsideIncludes: parts.flatMap(({ outsideIncludes }) => outsideIncludes),
      testsArchitecture: parts.some(({ testsArchitecture }) => testsArchitecture),
    };
    const { texts, links } = staging.files;
    // Ours comes first, so that no macro of the user's reaches it.
    texts[unit.staged] = entryText(subject, ['warpbench_lab.h', ...parts.map(({ staged }) => path.basename(staged))]);
    texts['staged/warpbench_lab.h'] = await this.ownHeader(subject, 'warpbench_lab.h');
    Object.assign(texts, generatedHeaders(subject));
    const build = {
      ...subject.build,
      staging,
      workDir,
      workFiles: { texts, links },
      context: { ...context, units: [unit] },
    };
    return { build, unit };
  }

  private withTools(subject: Subject, { build, unit }: Staged, signal?: AbortSignal) {
    return compileWithTools(subject, build, unit, { target: targetOf(subject, unit.settings), signal });
  }

  private async withNvrtc(subject: Subject, { build, unit }: Staged, library: string, signal?: AbortSignal) {
    const [{ toolkit }, target] = [build.context.toolchain, targetOf(subject, unit.settings)];
    if (!toolkit || !target) return undefined;
    const remote = await remoteBuilderFor(build, signal);
    await remote?.sendHeaders(unit);
    const { [unit.staged]: entry, ...others } = build.workFiles.texts;
    const job = {
      library,
      source: `${await this.ownHeader(subject, 'warpbench_standard.h')}${entry}`,
      headers: Object.fromEntries(
        Object.entries(others).map(([name, text]) => [path.basename(name), remote?.map.sourceToRemote(text) ?? text]),
      ),
      options: nvrtcOptions(
        unit.settings,
        toolkit,
        target,
        Object.entries(others).flatMap(([name, text]) => (name.endsWith('warpbench_lab.h') ? [] : text)),
      ).map((option) => remote?.map.toRemote(option) ?? option),
      expressions: [subject.launch.kernel, ...constantNames(subject)].map((name) => `&${name}`),
    };
    const { image, symbols } = await this.nvrtc.compile(job, signal);
    return image && { image, symbols };
  }
}

type Staged = Awaited<ReturnType<Compiler['stage']>>;
