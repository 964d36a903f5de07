/** Runs small programs on each device. With a toolkit and no GPU, the GPU's build is still checked. */
import { expect } from 'vitest';
import { build } from '../core/build/build';
import { serveFrames } from '../core/frames/frame-server';
import { FRAMES_VARIABLE, type Frame } from '../protocol/frame';
import { frameToRgba } from '../protocol/frame-display';
import type { ProgramInput } from '../protocol/running';
import { run, type TestProject } from './project';
import { DEVICES, hasNvcc } from './tools';

export const BUILD_DEVICES = DEVICES.map(({ device, usable }) => ({ device, builds: usable || hasNvcc, runs: usable }));

export interface RunOptions {
  args?: string[];
  input?: string;
  /** What somebody at a window does during each frame. Without it there is no window. */
  viewer?: ProgramInput[][];
}

/** A function from a position, counted from the top left, to the red, green and blue that the viewer shows there. */
export function colorsOf(frame: Frame): (x: number, y: number) => number[] {
  const rgba = frameToRgba(frame);
  return (x, y) => Array.from(rgba.subarray(4 * (y * frame.width + x)).subarray(0, 3));
}

async function runWatched(program: string, cwd: string, { args = [], input, viewer }: RunOptions = {}) {
  const frames: Frame[] = [];
  const server = await serveFrames(
    async (frame) => {
      for (const event of viewer?.[frames.length] ?? []) server.send(event);
      frames.push(frame);
      return { hasWindow: viewer !== undefined, stop: false };
    },
    (error) => expect.unreachable(String(error)),
  );
  const result = await run(program, args, { cwd, input, env: { [FRAMES_VARIABLE]: server.address } }).finally(() =>
    server.close(),
  );
  return { ...result, frames };
}

/** Expects a build with no warning, and gives its notes and a way to run the program in its folder. */
export async function buildCleanly(project: TestProject, device: string) {
  const notes: string[] = [];
  const { output, diagnostics } = await build(
    { target: project.folder, device },
    { onEvent: (event) => notes.push(...(event.type === 'start' ? event.notes : [])) },
  );
  expect(diagnostics).toEqual([]);
  return { notes, run: (options?: RunOptions) => runWatched(output ?? '', project.folder, options) };
}
