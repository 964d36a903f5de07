/** Libraries: those that a project uses, and the one that it builds. */
import { z } from 'zod';
import { t } from './i18n';

export interface KnownPackage {
  /** As written under `packages`. */
  name: string;
  title: string;
  /** For a part of the CUDA toolkit, what to link. Anything else is asked of pkg-config. */
  toolkitLibraries?: string[];
  /** How to get it. */
  advice: string;
}

const ofToolkit = (name: string, title: string, ...others: string[]): KnownPackage => ({
  name,
  title,
  toolkitLibraries: [name, ...others],
  advice: t`Add it with the CUDA toolkit's installer.`,
});

/** The pick list of the property form. */
export const KNOWN_PACKAGES: KnownPackage[] = [
  ofToolkit('cublas', 'cuBLAS', 'cublasLt'),
  ofToolkit('cufft', 'cuFFT'),
  ofToolkit('curand', 'cuRAND'),
  ofToolkit('cusparse', 'cuSPARSE'),
  ofToolkit('cusolver', 'cuSOLVER'),
  ofToolkit('nvrtc', 'NVRTC'),
  {
    name: 'opencv4',
    title: 'OpenCV',
    advice: t`Install libopencv-dev. On Windows, set OPENCV_DIR to a folder such as opencv\\build\\x64\\vc16.`,
  },
  { name: 'OpenCL', title: 'OpenCL', advice: t`Install ocl-icd-opencl-dev, and a driver such as pocl-opencl-icd.` },
];

/** An entry of `packages` with a slash in it is the folder of a header-only library. */
export const isPackageFolder = (entry: string): boolean => /[\\/]/.test(entry);

interface ExportedSymbol {
  symbol: string;
  /** As in source. The same as the symbol for one with C linkage. */
  name: string;
}

/** What somebody who ships a library needs to know. */
export interface LibraryReport {
  exports: ExportedSymbol[];
  /** What must be there when it is loaded. For a static library, the arguments that must follow it in a link. */
  dependencies: string[];
  isStatic: boolean;
}

/** What a kernel can be exported as a launcher for. */
export const LAUNCHER_LIBRARIES = ['cupy', 'pycuda'] as const;
export type LauncherLibrary = (typeof LAUNCHER_LIBRARIES)[number];
export const LAUNCHER_TITLES: Record<LauncherLibrary, string> = { cupy: 'CuPy', pycuda: 'PyCUDA' };

/** An `export` command that the window runs in the Build pane. */
export const exportSchema = z.object({
  format: z.enum(['python', 'matlab']),
  launcher: z.object({ library: z.enum(LAUNCHER_LIBRARIES), launch: z.string() }).optional(),
});
export type Export = z.infer<typeof exportSchema>;
