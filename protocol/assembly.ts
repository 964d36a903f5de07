import { z } from 'zod';
import { pathSchema } from './files';
import { request } from './request';

export interface SourceLine {
  file: string;
  line: number;
}

const assemblyChoiceSchema = z.object({
  format: z.enum(['ptx', 'sass']),
  /** Without one, the first that the project builds for. */
  arch: z
    .string()
    .regex(/^sm_\d+[a-z]?$/)
    .optional(),
  /** A name with or without template arguments, or a symbol. Without one, everything is listed. */
  kernel: z.string().optional(),
});
export type AssemblyChoice = z.infer<typeof assemblyChoiceSchema>;

/** Earlier texts of a project that can be compared with. */
const SNAPSHOTS = ['built', 'pinned'] as const;
export type SnapshotName = (typeof SNAPSHOTS)[number];

const baselineSchema = z.union([
  z.object({ snapshot: z.enum(SNAPSHOTS) }),
  z.object({ configuration: z.string().max(200) }),
]);
export type Baseline = z.infer<typeof baselineSchema>;

const assemblyQuerySchema = assemblyChoiceSchema.extend({
  file: pathSchema,
  baseline: baselineSchema.optional(),
});
export type AssemblyQuery = z.infer<typeof assemblyQuerySchema>;

export interface Listing {
  text: string;
  instructions: number;
  /** Each is a line of source, followed by the calls that it was inlined into. */
  origins: SourceLine[][];
  /** For each line of `text`: a position in `origins`, or -1. */
  originOfLine: number[];
  /** For each line of `text`: the offset of a SASS instruction in hexadecimal, or nothing. */
  addresses: string[];
}

export interface Comparison {
  /** The baseline, with the listing's own lines wherever the two differ only in numbering. Long removals are cut short. */
  text: string;
  instructions: number;
  added: number;
  removed: number;
}

export interface Assembly extends AssemblyChoice {
  arch: string;
  /** The project's, then the toolkit's others. */
  architectures: string[];
  kernels: string[];
  listing: Listing;
  comparison?: Comparison;
  /** Why the comparison that was asked for could not be made. */
  comparisonFailure?: string;
}

export interface AssemblyFailure {
  code: string;
  message: string;
  fix?: string;
}

/** Null when the text has changed since. The next check's result is the time to ask again. */
export type AssemblyReply = { assembly: Assembly } | { failure: AssemblyFailure } | null;

const snapshotSchema = z.object({ name: z.enum(SNAPSHOTS), file: pathSchema.optional() });

export const assemblyRequests = {
  /** Lists the text that the latest check was given. */
  'assembly.read': request(assemblyQuerySchema).returns<AssemblyReply>(),
  /** Keeps the sources and properties of the file's project: as saved for `built`, as edited for `pinned`. */
  'assembly.snapshot': request(snapshotSchema).returns(),
};
