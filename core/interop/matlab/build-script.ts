/** The MATLAB function that builds a MEX file. Warpbench runs the same one that it exports. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isLibraryFile } from '../../../protocol/link-properties';
import { flagsFor, type PropertyKey, type Settings } from '../../../protocol/properties';
import { gencodeFlags } from '../../devices/gpu/architectures';
import { splitUserFlags } from '../../devices/gpu/nvcc-flags';
import { installedPath, isInside } from '../../paths';
import { valuesOf } from '../../project/extra-flags';
import { matlabList, matlabText } from './language';
import type { ReleaseTools } from './release-tools';

export interface MexProject {
  /** The function that the MEX file is called as. */
  name: string;
  /** Where the script is. Paths below it are written as relative, so that it can be moved with them. */
  folder: string;
  settings: Settings;
  sources: string[];
  isRelocatable: boolean;
  /** Generated headers, by name. */
  headers: Record<string, string>;
  tools?: ReleaseTools;
}

const NVCC_PROPERTIES: PropertyKey[] = ['cuda.maxRegisters', 'cuda.fastMath'];

export const scriptName = (name: string): string => `build_${name}`;

/** With `auto`, MATLAB builds for every GPU that its release supports. */
function nvccFlags(settings: Settings): string[] {
  const user = splitUserFlags(settings['cuda.extraFlags'], 'cuda.extraFlags');
  return [
    ...gencodeFlags(settings['cuda.architectures'].filter((name) => name !== 'auto')),
    ...flagsFor('nvcc', settings, NVCC_PROPERTIES),
    ...user.architectures,
    ...user.nvcc,
  ];
}

export function buildScript({ name, folder, settings, sources, isRelocatable, headers, tools }: MexProject): string {
  const place = (file: string) =>
    isInside(folder, file)
      ? `fullfile(${['here', ...path.relative(folder, file).split(path.sep).filter(Boolean).map(matlabText)].join(', ')})`
      : matlabText(file);
  const cell = (items: string[]) => `{${items.join(', ...\n        ')}}`;
  const folders = (option: string, list: string[]) => list.map((one) => `['${option}' ${place(one)}]`);
  const isDebug = settings['cuda.debugInfo'];
  const fields = {
    name: matlabText(name),
    sources: cell(sources.map(place)),
    mexFlags: cell([
      ...folders('-I', [...settings.includeDirs, ...valuesOf(settings['host.extraFlags'], '-isystem').filter(Boolean)]),
      ...folders('-L', settings['link.libraryDirs']),
      ...[...settings.defines.map((define) => `-D${define}`), ...(isDebug ? ['-g'] : [])].map(matlabText),
    ]),
    libraries: cell(
      settings['link.libraries'].map((library) =>
        isLibraryFile(library) ? place(library) : matlabText(`-l${library.replace(/\.lib$/i, '')}`),
      ),
    ),
    mexcudaFlags: matlabList([...(isRelocatable ? ['-dynamic'] : []), ...(isDebug ? ['-G'] : [])]),
    nvccFlags: matlabList(nvccFlags(settings)),
    headers: matlabList(Object.entries(headers).flat()),
    nvccFolder: matlabText(tools?.nvccFolder ?? ''),
    hostCompiler: matlabText(tools?.hostCompiler ?? ''),
  };
  return `function ${scriptName(name)}(outputFolder)
% Builds the MEX file ${name}, by default beside this file. Warpbench is not needed.
    here = fileparts(mfilename('fullpath'));
    if nargin == 0
        outputFolder = here;
    end
${Object.entries(fields)
  .map(([field, value]) => `    project.${field} = ${value};\n`)
  .join('')}    build_mex(project, outputFolder);
end

${readFileSync(installedPath('native-kernels', 'matlab', 'build_mex.m'), 'utf8')}`;
}
