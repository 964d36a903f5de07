/** Finds the toolkit that a MATLAB release was built with, and a compiler that the toolkit accepts. */
import path from 'node:path';
import { t } from '../../../protocol/i18n';
import { readChoices } from '../../toolchain/choices';
import { Inventory } from '../../toolchain/inventory';
import { pairFault } from '../../toolchain/pairing';
import { nvccOf, type Toolkit } from '../../toolchain/toolkit';

/** Each toolkit, with the first release that uses it. */
const TOOLKITS: [release: string, version: string][] = [
  ['R2014b', '6.0'],
  ['R2015a', '6.5'],
  ['R2015b', '7.0'],
  ['R2016a', '7.5'],
  ['R2017a', '8.0'],
  ['R2018a', '9.0'],
  ['R2018b', '9.1'],
  ['R2019a', '10.0'],
  ['R2019b', '10.1'],
  ['R2020b', '10.2'],
  ['R2021a', '11.0'],
  ['R2022a', '11.2'],
  ['R2023a', '11.8'],
  ['R2024a', '12.2'],
];
const LAST_KNOWN_RELEASE = 'R2025a';

export const toolkitVersionOf = (release: string): string | undefined =>
  release > LAST_KNOWN_RELEASE ? undefined : TOOLKITS.findLast(([first]) => first <= release)?.[1];

export interface ReleaseTools {
  /** Without one, MATLAB looks for a toolkit itself, and recent releases bring their own. */
  nvccFolder?: string;
  hostCompiler?: string;
  /** For the build log. */
  note: string;
}

async function compilerFor(toolkit: Toolkit, inventory: Inventory): Promise<string | undefined> {
  for await (const { host, fault } of inventory.compilers())
    if (host && !fault && !(await pairFault(toolkit, host, inventory.environment))) return host.program;
  return undefined;
}

export async function findReleaseTools(release: string, projectFolder: string): Promise<ReleaseTools> {
  const version = toolkitVersionOf(release);
  if (!version) return { note: t`MATLAB ${release} chooses its own toolkit.` };
  const inventory = new Inventory(projectFolder, await readChoices());
  for await (const { toolkit, fault } of inventory.toolkits()) {
    if (fault || toolkit?.version !== version) continue;
    const hostCompiler = await compilerFor(toolkit, inventory);
    const note = hostCompiler
      ? t`MATLAB ${release} gets CUDA ${version} from ${toolkit.root}, with ${hostCompiler}.`
      : t`MATLAB ${release} gets CUDA ${version} from ${toolkit.root}, with no compiler that it accepts; "warpbench doctor" says which would do.`;
    return { nvccFolder: path.dirname(nvccOf(toolkit)), hostCompiler, note };
  }
  return {
    note: t`MATLAB ${release} wants CUDA ${version}, which is not installed. It will use its own nvcc if it has one.`,
  };
}
