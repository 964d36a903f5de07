import { z } from 'zod';
import type { KernelResources } from './build';
import type { Diagnostic } from './diagnostic';
import { pathSchema } from './files';
import type { LaunchSizes } from './launch-faults';
import { selectionSchema } from './project';
import { request } from './request';

export interface CheckedLaunch extends LaunchSizes {
  /** The kernel as the launch spells it. */
  kernel: string;
  /** Set when the sizes are those of a named launch. */
  name?: string;
  /** The instantiations that it could be. */
  symbols: string[];
  file: string;
  line: number | null;
}

export interface CheckResult {
  /** Nothing is an error. */
  ok: boolean;
  diagnostics: Diagnostic[];
  kernels: KernelResources[];
  launches: CheckedLaunch[];
  /** The sources and headers that were read. */
  files: string[];
  /** Device code compiled, so `kernels` is complete. */
  compiled: boolean;
  /** False until host code has been compiled too. */
  coversHostCode: boolean;
}

const checkSchema = selectionSchema.extend({
  /** Comes back with each result. */
  id: z.int(),
  /** The files whose problems are wanted. */
  files: z.array(pathSchema).max(1000),
  drafts: z.array(z.tuple([pathSchema, z.string()])),
  /** What has changed on disk since the last result. */
  changedFiles: z.array(pathSchema),
});

export const checkRequests = {
  /** Takes the place of the check under way. Results come as events, and the reply after the last of them. */
  'check.start': request(checkSchema).returns(),
};

export interface CheckEvents {
  'check.result': { id: number; result: CheckResult };
}
