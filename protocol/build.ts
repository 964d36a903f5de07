import type { Diagnostic } from './diagnostic';
import type { LibraryReport } from './library';

export const DEFAULT_CONFIGURATION = 'Release';
/** Every project has these, declared or not. */
export const STANDARD_CONFIGURATIONS = [DEFAULT_CONFIGURATION, 'Debug'];

export const DEVICE_CHOICES = ['auto', 'gpu', 'cpu'] as const;
export type DeviceKindChoice = (typeof DEVICE_CHOICES)[number];

/** As ssh takes it. It cannot be read as an option, nor mean anything to a shell. */
export const HOST_NAME = /^(\w[\w.-]{0,63}@)?\w[\w.-]{0,252}$/;

/** One of `DEVICE_CHOICES`, or a host, which may have `:gpu` or `:cpu` after it. */
export type DeviceChoice = string;

export function parseDeviceChoice(choice: DeviceChoice = 'auto'): { host?: string; kind: DeviceKindChoice } {
  const own = DEVICE_CHOICES.find((kind) => kind === choice);
  const kind = own ?? DEVICE_CHOICES.find((one) => choice.endsWith(`:${one}`));
  return own ? { kind: own } : { host: kind ? choice.slice(0, -kind.length - 1) : choice, kind: kind ?? 'auto' };
}

export const isDeviceChoice = (choice: string): boolean => HOST_NAME.test(parseDeviceChoice(choice).host ?? 'here');

/** The tools that need a build of their own kind. */
export const WATCHERS = ['sanitize', 'trace', 'debug'] as const;
export type Watcher = (typeof WATCHERS)[number];

export interface Device {
  kind: 'gpu' | 'cpu';
  /** "NVIDIA H200", or "CPU". */
  name: string;
  /** Why `auto` settled for the CPU. */
  reason?: string;
  /** The remote machine that it is in. */
  host?: string;
}

export interface KernelResources {
  /** As written in source, with template arguments and without parameters. */
  name: string;
  symbol: string;
  arch: string;
  registers: number;
  sharedBytes: number;
  stackBytes: number;
  spillStoreBytes: number;
  spillLoadBytes: number;
  /** From `__launch_bounds__`. Only a check finds it. */
  maxThreads?: number;
  file: string;
  line: number | null;
}

export interface Command {
  program: string;
  args: string[];
}

/** How to start what was built. */
export interface RunCommand extends Command {
  workingDirectory: string;
  /** Added to the inherited environment. */
  environment: Record<string, string>;
  /** Set if it was built on another machine. The paths above are still this one's. */
  remote?: RemoteRun;
}

export interface RemotePaths {
  /** The folder on the host below which our files have the paths that they have here. */
  mirror: string;
  /** The folders and files here that stand for their copies. */
  local: string[];
  /** Those of the host that must not be taken for any of them. */
  own: string[];
}

export interface RemoteRun {
  host: string;
  paths: RemotePaths;
  projectFolder: string;
  /** Where the toolkit's programs are. */
  toolFolders: string[];
  /** The options for a job, on a cluster. */
  srun?: string[];
  /** What the program may read: the files and folders that its sources name, and the rest. */
  data: { named: string[]; others: string[]; note?: string };
}

/** The command that stands in for a process on another machine. */
export const ATTACH_COMMAND = 'attach-to-remote';

/** Why a step ran, and how much of it. */
export interface Rebuild {
  /** Such as "kernel.cuh changed". */
  reason: string;
  /** nvcc's phases that ran, and those whose results were in the cache. */
  phases?: { ran: string[]; reused: string[] };
  /** Why nvcc ran by itself instead. */
  declined?: string;
}

export interface BuildResult {
  ok: boolean;
  output: string | null;
  diagnostics: Diagnostic[];
  kernels: KernelResources[];
  /** Null when the build failed before a device was chosen. */
  device: Device | null;
  /** Null too for a library or a MEX file. */
  run: RunCommand | null;
  library?: LibraryReport;
  /** The steps that ran; the others were up to date. */
  rebuilt: string[];
  /** For each of those. */
  why: Record<string, Rebuild>;
  elapsedMs: number;
}

export type BuildEvent =
  | { type: 'start'; name: string; configuration: string; device: Device; steps: number; notes: string[] }
  | { type: 'step-start'; label: string; commandLines: string[] }
  | { type: 'step-end'; label: string; log: string; ran: boolean; why?: Rebuild; finished: number }
  | { type: 'command'; line: string }
  | { type: 'command-output'; text: string }
  | { type: 'result'; result: BuildResult };

/** Names the socket on which `warpbench build` also reports its events, one JSON value a line. */
export const EVENTS_VARIABLE = 'WARPBENCH_EVENTS';
