/**
 * The nouns of a build. Commands run in the work folder and name its files by short relative paths,
 * because nvcc hands its arguments to a shell.
 */
import type { Command, Rebuild, Watcher } from '../../protocol/build';
import type { Diagnostic } from '../../protocol/diagnostic';
import type { Settings } from '../../protocol/properties';
import type { Environment, ToolResult } from '../process/run-tool';
import type { Toolchain } from '../toolchain/toolchain';
import type { FileStamps } from './file-stamps';

export type Language = 'cuda' | 'c++' | 'c';

/** One source file, ready to compile. */
export interface Unit {
  source: string;
  /** The source as the user would name it. */
  label: string;
  /** A plain name, unique in the build, for the files made from it. */
  id: string;
  language: Language;
  settings: Settings;
  /** The copy that the compiler reads. */
  staged: string;
  /** The source and the user's headers that it may include. */
  reached: string[];
  /** Those that exist of the other files that the compiler may look for, as with `__has_include`. */
  alsoFound?: string[];
  /** Where a staged copy's computed includes would have looked first. */
  quoteDirs: string[];
  forwarders?: Forwarder[];
  /** What those files include from outside the project, as written. */
  outsideIncludes: string[];
  /** One of those files may test `__CUDA_ARCH__`. */
  testsArchitecture: boolean;
}

/** Searched before all else, to lead computed includes to copies. */
export interface Forwarder {
  /** In the work folder. */
  folder: string;
  /** It is only for names in quotes. */
  isQuoted: boolean;
}

/** Work done in this process. Its log is read like a compiler's: `file:line: error: message [code]`. */
export interface Task {
  description: string;
  run(workDir: string): Promise<ToolResult>;
}

/** What the steps of one build have in common. */
export interface Session {
  workDir: string;
  toolchain: Toolchain;
  environment: Environment;
  /** Nothing may be reused. */
  rebuild: boolean;
  stamps: FileStamps;
  /** In the work folder, once a core is free. */
  runTool(command: Command, environment?: Environment): Promise<ToolResult>;
  /** Joins the work that is under way for `key`, or else starts it. */
  together<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
}

export interface ShortcutResult extends ToolResult, Pick<Rebuild, 'phases'> {
  /** The headers that went into the output, as `Session.stamps` saw them. Undefined if one was saved meanwhile. */
  read: string[] | undefined;
}

/** Gives the output and the log that the step's actions would, or a quicker command for them, or says why it cannot be sure to. */
export type Shortcut = (
  step: Step,
  session: Session,
) => Promise<ShortcutResult | { instead: Command } | { declined: string }>;

export interface Step {
  label: string;
  /** The unit that diagnostics with no location belong to. */
  unit?: Unit;
  /** Written before the actions run, such as response files. */
  files?: Record<string, string>;
  /** Run in order, until one fails. */
  actions: (Command | Task)[];
  /** Tried before the actions, which run only if it declines. */
  shortcut?: Shortcut;
  /** Another way to the output, tried if the last action fails. That action's log is then dropped. */
  fallback?: (Command | Task)[];
  output: string;
  /** Further files that it may write, and that later plans look for. */
  alsoMakes?: string[];
  /** Files that it reads or would read if they existed, besides the outputs of `after` and the listed dependencies. */
  inputs: string[];
  /** Where the compiler lists the headers that it read. */
  dependencies?: { file: string; format: 'make' | 'nvcc' | 'msvc' | 'preprocessed' };
  after: Step[];
  /** The output is outside the work folder and other projects' builds use it too. */
  shared?: boolean;
}

export interface PlanContext {
  toolchain: Toolchain;
  /** The values for the whole program. */
  settings: Settings;
  units: Unit[];
  /** The installation's `native-kernels` folder. */
  nativeDir: string;
  /** For the outputs of shared steps. */
  sharedDir: string;
  /** One for `-fuse-ld` that is faster than the compiler's own. */
  linker?: string;
  /** The tool that will watch the program. */
  watcher?: Watcher;
  /** Check each memory access as the program runs. Only the CPU device does. */
  sanitize?: boolean;
  /** The objects are for a module that the Lab's host loads. */
  loadable?: boolean;
  output: string;
}

/** The least work that tells a unit's kernels and launches. */
export interface Inspection {
  unit: Unit;
  /** Writes `hostView`. */
  preprocess: Step;
  /** The unit after preprocessing for the host. */
  hostView: string;
  compile: Step;
  /** Where PTX and machine code are left. */
  keptDir?: string;
}

/** Further objects or archives to link, and the linker arguments that follow the user's libraries. */
export interface DeviceLink {
  steps: Step[];
  args: string[];
  inputs: string[];
}

/** What differs between building for the GPU and for the CPU device. Planning reads no file and starts nothing. */
export interface DevicePlanner {
  /** Gives one object. Host files come here too, since they call the device's runtime. */
  compile(unit: Unit): Step;
  link(objects: Step[]): DeviceLink;
  inspect(unit: Unit): Inspection;
  /** Device code alone for one target: a cubin, or PTX for a `compute_` one. */
  deviceCode?(unit: Unit, target: string): Step;
  /** What must follow the inspections for the kernels' figures to be final. */
  linkInspected?(compiled: Step[]): Step[];
  /** Variables that the program must run with. */
  runEnvironment?: Record<string, string>;
  /** Restates a tool's diagnostic where the device knows better. */
  restate?(diagnostic: Diagnostic): Diagnostic;
}
