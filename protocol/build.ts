import type { Diagnostic } from './diagnostic';
import type { LibraryReport } from './library';

export const DEFAULT_CONFIGURATION = 'Release';
/** Every project has these, declared or not. */
export const STANDARD_CONFIGURATIONS = [DEFAULT_CONFIGURATION, 'Debug'];

export const DEVICE_CHOICES = ['auto', 'gpu', 'cpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

/** The tools that need a build of their own kind. */
export const WATCHERS = ['sanitize', 'trace', 'debug'] as const;
export type Watcher = (typeof WATCHERS)[number];

export interface Device {
  kind: 'gpu' | 'cpu';
  /** "NVIDIA H200", or "CPU, 8 threads". */
  name: string;
  /** Why `auto` settled for the CPU. */
  reason?: string;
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
}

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
