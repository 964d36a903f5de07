import { z } from 'zod';
import type { Severity } from './diagnostic';
import { t } from './i18n';
import { request } from './request';

/** Why something does not work, and what to do about it. */
export interface Fault {
  code: string;
  message: string;
  fix: string;
  /** What a tool printed. */
  evidence?: string;
}

export const INSTALLABLES = [
  'toolkit',
  'gcc',
  'clangd',
  'nvdisasm',
  'nvrtc',
  'compute-sanitizer',
  'cuda-gdb',
  'gdb',
] as const;

export const installationSchema = z.object({
  name: z.enum(INSTALLABLES),
  /** "12.6" or "13". Without one, the version that suits this machine. */
  version: z
    .string()
    .regex(/^\d{1,3}(\.\d{1,3}){0,2}$/)
    .optional(),
});
export type Installation = z.infer<typeof installationSchema>;

export interface Finding extends Fault {
  severity: Severity;
  /** Would put it right. Given only where there is a conda or micromamba to do it. */
  install?: Installation;
}

export const architectureSchema = z
  .string()
  .regex(/^(sm|compute)_\d+[af]?$/, { error: t`Expected a name such as sm_90` });

/** The user's overrides. What is left out is chosen automatically, and a null nvcc means that no toolkit is used. */
export const choicesSchema = z.object({
  nvcc: z.string().nullable().optional(),
  hostCompiler: z.string().optional(),
  architecture: architectureSchema.optional(),
  python: z.string().optional(),
});
export type Choices = z.infer<typeof choicesSchema>;

/** A toolkit or a host compiler. */
export interface Installed {
  /** "CUDA 13.0" or "gcc 12.2.0". */
  name: string;
  program: string;
  /** Where it was found, such as "PATH". */
  origin: string;
  fault?: Fault;
}

/** One cell of the compatibility matrix. */
export interface Verdict {
  state: 'works' | 'limited' | 'fails';
  /** A few words for the cell. */
  summary: string;
  fault?: Fault;
}

export interface ToolkitRow extends Installed {
  /** 75 for sm_75, oldest first. */
  architectures: number[];
  /** In the order of the report's compilers. Empty if the toolkit itself does not work. */
  withCompilers: Verdict[];
  withGpus: Verdict[];
}

export interface Gpu {
  name: string;
  /** 90 for sm_90. */
  architecture: number;
}

export interface Driver {
  /** "580.65.06". */
  version: string;
  /** The newest CUDA that it knows, such as "13.0". */
  cudaVersion?: string;
}

export interface OptionalTool {
  name: string;
  purpose: string;
  found?: { path: string; version?: string };
  /** How to get it, if it is missing. */
  advice: string;
  install?: Installation;
}

export interface DoctorReport {
  /** No finding is an error. */
  ok: boolean;
  system: string;
  findings: Finding[];
  choices: Choices;
  /** What a build uses, after the choices. */
  selected: { nvcc?: string; hostCompiler?: string; architectures: string[] };
  toolkits: ToolkitRow[];
  compilers: Installed[];
  driver?: Driver;
  gpus: Gpu[];
  tools: OptionalTool[];
  /** The conda or micromamba that would install things. */
  installer?: string;
}

/** What the status bar shows. */
export interface ToolchainSummary {
  label: string;
  compiler?: string;
  /** The worst finding, unless that is only a note. */
  worst?: Finding;
}

export interface DeviceProperties {
  name: string;
  groups: { title: string; rows: { label: string; value: string }[] }[];
}

export interface InstallProgress {
  /** The installer's latest line. */
  line: string;
  /** From 0 to 1, once the number of packages is known. */
  fraction?: number;
}

export const doctorRequests = {
  /** Tries only as many tools as a build would. */
  'doctor.summary': request(z.void()).returns<ToolchainSummary>(),
  'doctor.examine': request(z.object({ refresh: z.boolean() })).returns<DoctorReport>(),
  'doctor.devices': request(z.void()).returns<DeviceProperties[]>(),
  /** Changes the keys that are present: undefined goes back to automatic. Programs must be ones that were found. */
  'doctor.choose': request(choicesSchema).returns(),
  /** Asks for a program in the system's file dialog, and chooses it. */
  'doctor.browse': request(z.enum(['nvcc', 'hostCompiler', 'python'])).returns(),
  /** False if it was cancelled. */
  'doctor.install': request(installationSchema).returns<boolean>(),
  'doctor.cancelInstall': request(z.void()).returns(),
};

export interface DoctorEvents {
  'doctor.examining': { activity: string };
  'doctor.installing': InstallProgress;
}
