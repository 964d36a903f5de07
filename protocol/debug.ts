import { z } from 'zod';
import type { BuildResult, Device } from './build';
import { pathSchema } from './files';
import type { Frame } from './frame';
import { rawLayoutSchema } from './frame-files';
import { selectionSchema } from './project';
import { request } from './request';

const coordinate = z.int().min(0).max(0x7fffffff);
const coordinatesSchema = z.tuple([coordinate, coordinate, coordinate]);
export type Coordinates = z.infer<typeof coordinatesSchema>;

const cudaThreadSchema = z.object({ block: coordinatesSchema, thread: coordinatesSchema });
export type CudaThread = z.infer<typeof cudaThreadSchema>;

const expression = z.string().max(10_000);

const sourceLineSchema = z.object({ file: pathSchema, line: z.int().min(1) });
export type SourceLine = z.infer<typeof sourceLineSchema>;

const breakpointSchema = sourceLineSchema.extend({
  id: z.int(),
  enabled: z.boolean(),
  /** Empty for none. */
  condition: expression,
  /** It stops no other thread. */
  only: cudaThreadSchema.optional(),
});
export type Breakpoint = z.infer<typeof breakpointSchema>;

/** What is kept for a folder between starts. */
export const debugSetupSchema = z.object({ breakpoints: z.array(breakpointSchema), watches: z.array(expression) });
export type DebugSetup = z.infer<typeof debugSetupSchema>;

/** Here, as in the requests, lines are those of the files as they were built. */
export interface StackFrame extends SourceLine {
  /** gdb's number for it, which counts the hidden frames too. Null if only the line is known. */
  level: number | null;
  name: string;
}

export interface Stop {
  reason: 'breakpoint' | 'step' | 'pause' | 'fault';
  message?: string;
  /** Of the user's own code, innermost first. */
  frames: StackFrame[];
  /** Undefined in host code. */
  focus?: CudaThread;
}

export type DebugState = { phase: 'running' } | { phase: 'paused'; stop: Stop } | { phase: 'ended'; problem?: string };

export interface Variable {
  name: string;
  /** Or why there is none. */
  value: string;
  type: string;
  failed?: boolean;
  /** For `debug.children`, until the program runs again. */
  handle?: string;
  /** Gives the same value by itself. */
  expression?: string;
}

export interface Children {
  variables: Variable[];
  hasMore: boolean;
}

export const CHILDREN_PER_PAGE = 100;
export const MAX_PICTURE_BYTES = 256 * 1024 ** 2;

const STEPS = ['over', 'into', 'out'] as const;
export type StepKind = (typeof STEPS)[number];

const inFrame = z.object({ level: z.int().min(0) });

export const debugRequests = {
  /** Builds, and starts the program under the debugger. Null if cancelled. */
  'debug.start': request(
    selectionSchema.extend({ breakpoints: z.array(breakpointSchema), runTo: sourceLineSchema.optional() }),
  ).returns<BuildResult | null>(),
  'debug.setBreakpoints': request(z.array(breakpointSchema)).returns(),
  'debug.continue': request(z.object({ runTo: sourceLineSchema.optional() })).returns(),
  'debug.step': request(z.enum(STEPS)).returns(),
  'debug.pause': request(z.void()).returns(),
  'debug.focus': request(cudaThreadSchema).returns(),
  'debug.locals': request(inFrame).returns<Variable[]>(),
  /** `line` is where the frame's file has the expression. It fails if that is in another function. */
  'debug.evaluate': request(inFrame.extend({ expression, line: z.int().min(1).optional() })).returns<Variable>(),
  'debug.assign': request(inFrame.extend({ expression, value: expression })).returns(),
  'debug.children': request(z.object({ handle: expression, first: z.int().min(0) })).returns<Children>(),
  'debug.picture': request(inFrame.extend({ expression, layout: rawLayoutSchema })).returns<Frame>(),
  /** Runs a command of gdb's, and gives what it printed. */
  'debug.console': request(inFrame.extend({ command: expression })).returns<string>(),
};

export interface DebugEvents {
  'debug.started': { device: Device };
  'debug.state': DebugState;
  /** Why breakpoints cannot stop the program, by id. */
  'debug.problems': Record<number, string>;
}
