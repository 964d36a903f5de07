import { z } from 'zod';
import type { BuildEvent, BuildResult, Device } from './build';
import type { Frame } from './frame';
import { exportSchema } from './library';
import { selectionSchema } from './project';
import { request } from './request';

/** Positions are in pixels from the top left of the picture as shown. Buttons count from 0, as in the DOM. */
const programInputSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('key'), code: z.int().min(0).max(255) }),
  z.object({ type: z.enum(['press', 'release', 'move']), button: z.int(), x: z.int(), y: z.int() }),
]);
export type ProgramInput = z.infer<typeof programInputSchema>;

export const runRequests = {
  /** Ends any build or program under way first. Null if cancelled. With `run`, the program has started by the reply. */
  'build.start': request(
    selectionSchema.extend({ run: z.boolean(), rebuild: z.boolean(), exporting: exportSchema.optional() }),
  ).returns<BuildResult | null>(),
  'build.stop': request(z.void()).returns(),
  /** The program waits for this after each frame. */
  'run.frameShown': request(z.void()).returns(),
  'run.input': request(programInputSchema).returns(),
};

export interface RunEvents {
  'build.event': BuildEvent;
  'run.started': { device: Device };
  'run.frame': Frame;
  'run.ended': { summary: string; failed: boolean };
}
