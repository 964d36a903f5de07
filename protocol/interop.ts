import { z } from 'zod';
import type { Diagnostic } from './diagnostic';
import { pathSchema } from './files';
import { t } from './i18n';
import { selectionSchema } from './project';
import { request } from './request';

export const VISUAL_STUDIO_EXTENSIONS = ['sln', 'vcxproj', 'vcproj', 'props', 'vsprops'];
export const isVisualStudioFile = (file: string): boolean =>
  VISUAL_STUDIO_EXTENSIONS.some((extension) => file.toLowerCase().endsWith(`.${extension}`));

export const CMAKE_LISTS = 'CMakeLists.txt';

/** The parts of an import's report, by the code of their diagnostics. */
export const IMPORT_SECTIONS = {
  'import-attention': t`Needs attention`,
  'import-changed': t`Changed`,
  'import-dropped': t`Dropped`,
};
export type ImportCode = keyof typeof IMPORT_SECTIONS;

export interface ImportedFile {
  file: string;
  /** The Visual Studio file that it is made from. */
  source: string;
  /** A file of that name is already there, and stays as it is. */
  exists: boolean;
}

export interface ImportResult {
  /** The project or sheet that stands for the imported file. */
  output: string;
  files: ImportedFile[];
  /** Relative paths lead out of the project to a folder that was not found. */
  needsSdk: boolean;
  diagnostics: Diagnostic[];
}

export interface CMakeTarget {
  name: string;
  /** Such as "executable" or "static library". */
  type: string;
}

const importSchema = z.object({ file: pathSchema, sdk: pathSchema.optional() });

export const interopRequests = {
  'import.chooseFile': request(z.void()).returns<string | null>(),
  'import.chooseSdk': request(z.void()).returns<string | null>(),
  'import.preview': request(importSchema).returns<ImportResult>(),
  /** Opens the result, in its own folder if it is outside this one. */
  'import.write': request(importSchema).returns(),
  'import.filters': request(selectionSchema).returns<{ file: string; filter: string }[]>(),
  'cmake.export': request(selectionSchema).returns<{ output: string; diagnostics: Diagnostic[] }>(),
  'cmake.targets': request(selectionSchema).returns<CMakeTarget[]>(),
};
