import { z } from 'zod';
import type { BuildResult } from './build';
import type { Diagnostic } from './diagnostic';
import { plural, sentences, t } from './i18n';
import { selectionSchema } from './project';
import { request } from './request';

/** compute-sanitizer's, in the order that they run in. The others trust that memory accesses are valid. */
export const SANITIZER_TOOLS = ['memcheck', 'racecheck', 'initcheck', 'synccheck'] as const;
export type SanitizerTool = (typeof SANITIZER_TOOLS)[number];

export const TOOL_CHOICES = [...SANITIZER_TOOLS, 'all'] as const;
export type ToolChoice = (typeof TOOL_CHOICES)[number];

export interface SanitizeReport {
  diagnostics: Diagnostic[];
  /** The checks that saw the program to its end, or to its first fault. */
  checked: SanitizerTool[];
  /** By the user. */
  stopped: boolean;
}

const NOT_CHECKED: Record<SanitizerTool, string> = {
  memcheck: t`Memory accesses were not checked.`,
  racecheck: t`Races were not checked.`,
  initcheck: t`Uninitialised reads were not checked.`,
  synccheck: t`Barriers were not checked.`,
};

/** A clean result says what it does not cover. */
export function summarizeFindings({ diagnostics, checked, stopped }: SanitizeReport): string {
  if (diagnostics.length > 0) return t`Found ${plural(diagnostics.length, '# problem', '# problems')}.`;
  if (stopped) return t`The program was stopped before the checks had finished.`;
  const left = SANITIZER_TOOLS.filter((tool) => !checked.includes(tool));
  return sentences(t`Found no problems.`, ...left.map((tool) => NOT_CHECKED[tool]));
}

export const sanitizeRequests = {
  /** As `build.start` with `run`. The findings come as events. */
  'sanitize.start': request(selectionSchema.extend({ tool: z.enum(TOOL_CHOICES) })).returns<BuildResult | null>(),
};

export interface SanitizeEvents {
  /** After each run. */
  'sanitize.report': { report: SanitizeReport; isLast: boolean };
}
