import { CUDA } from './cuda-properties';
import { HOST } from './host-properties';
import { t } from './i18n';
import { ONE_COMPILER, OTHER_TOOLS } from './interop-properties';
import { DEPENDENCIES, MEX, STEPS } from './library-properties';
import { LINKER } from './link-properties';
import { choice, each, list, map, text, toggle, type FlagTarget, type Property } from './property-types';
import { REMOTE } from './remote-properties';

const GENERAL = {
  name: text('text', {
    page: 'General',
    label: t`Name`,
    help: t`The name of the program that is built. Empty means the name of the folder or source file.`,
    visualStudio: 'TargetName',
    scope: 'project',
  }),
  kind: choice(['executable', 'sharedLibrary', 'staticLibrary', 'mex'], {
    page: 'General',
    label: t`Kind`,
    help: t`A program, a shared library (.so or .dll), a static library, or a MEX file for MATLAB or Octave.`,
    visualStudio: 'ConfigurationType',
    scope: 'project',
    default: 'executable',
  }),
  sources: list('pattern', {
    page: 'General',
    label: t`Sources`,
    help: t`Files or patterns such as host/**/*.cpp. Empty means the top-level sources that no other one includes.`,
    scope: 'target',
  }),
  exclude: toggle({
    page: 'General',
    label: t`Exclude From Build`,
    help: t`Do not compile this file. Other files can still include it.`,
    visualStudio: 'ExcludedFromBuild',
    scope: 'only-file',
    default: false,
  }),
  compileAs: choice(['auto', 'cuda', 'c++', 'c'], {
    page: 'General',
    label: t`Compile As`,
    help: t`The language. With auto, .cu is CUDA, .c is C and anything else is C++.`,
    visualStudio: 'CompileAs',
    scope: 'file',
    default: 'auto',
  }),
  sourceEncoding: text('text', {
    page: 'General',
    label: t`Source Encoding`,
    help: t`The code page of sources that are not Unicode, such as gbk or windows-1252. Empty means detect it.`,
    scope: 'file',
  }),
};

const LANGUAGE = {
  includeDirs: list('path', {
    page: 'C/C++',
    label: t`Include Directories`,
    help: t`Folders searched for headers, in CUDA and host files alike.`,
    visualStudio: 'AdditionalIncludeDirectories',
    scope: 'file',
    flags: { gcc: each('-I'), msvc: each('/I') },
  }),
  defines: list('define', {
    page: 'C/C++',
    label: t`Preprocessor Definitions`,
    help: t`NAME or NAME=value, in CUDA and host files alike. A later definition of a name replaces an earlier one.`,
    visualStudio: 'PreprocessorDefinitions',
    scope: 'file',
    flags: { gcc: each('-D'), msvc: each('/D') },
  }),
  standard: choice(['c++14', 'c++17', 'c++20'], {
    page: 'C/C++',
    label: t`C++ Language Standard`,
    help: t`The dialect of CUDA and C++ files.`,
    visualStudio: 'LanguageStandard',
    scope: 'file',
    default: 'c++17',
    flags: { nvcc: (name) => [`-std=${name}`], gcc: (name) => [`-std=${name}`], msvc: (name) => [`/std:${name}`] },
  }),
};

const RUN = {
  'run.arguments': list('text', {
    page: 'Run',
    label: t`Command Arguments`,
    help: t`Passed to the program, one argument per entry.`,
    visualStudio: 'LocalDebuggerCommandArguments',
    scope: 'target',
  }),
  'run.workingDirectory': text('path', {
    page: 'Run',
    label: t`Working Directory`,
    help: t`Where the program starts. Empty means the project's folder.`,
    visualStudio: 'LocalDebuggerWorkingDirectory',
    scope: 'target',
  }),
  'run.environment': map({
    page: 'Run',
    label: t`Environment`,
    help: t`Variables added to the environment of the program.`,
    visualStudio: 'LocalDebuggerEnvironment',
    scope: 'target',
  }),
  macros: map({
    page: 'Macros',
    label: t`User Macros`,
    help: t`Your own $(Name) values, beside ProjectDir, SheetDir, ProjectName, Configuration, CudaToolkitDir and the environment.`,
    visualStudio: 'UserMacros',
    scope: 'target',
  }),
};

const DECLARED = {
  ...GENERAL,
  ...LANGUAGE,
  ...CUDA,
  ...HOST,
  ...LINKER,
  ...ONE_COMPILER,
  ...OTHER_TOOLS,
  ...DEPENDENCIES,
  ...MEX,
  ...STEPS,
  ...RUN,
  ...REMOTE,
};

export type PropertyKey = keyof typeof DECLARED;
export type Settings = { [Key in PropertyKey]: (typeof DECLARED)[Key]['default'] };

/** Every property, declared once. The form, the schemas, `--set`, the flags and the reference page derive from it. */
export const PROPERTIES: { [Key in PropertyKey]: Property<Settings[Key]> } = DECLARED;
export const PROPERTY_KEYS = Object.keys(PROPERTIES) as PropertyKey[];

export function isPropertyKey(key: string): key is PropertyKey {
  return Object.hasOwn(PROPERTIES, key);
}

function propertyFlags<Key extends PropertyKey>(key: Key, settings: Settings, target: FlagTarget): string[] {
  return PROPERTIES[key].flags?.[target]?.(settings[key]) ?? [];
}

export function flagsFor(target: FlagTarget, settings: Settings, keys = PROPERTY_KEYS): string[] {
  return keys.flatMap((key) => propertyFlags(key, settings, target));
}
