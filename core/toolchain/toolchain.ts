import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Driver, Fault } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { readChoices } from './choices';
import { searchPath, withSearchPath } from './environment';
import { errorOf } from './faults';
import { findGraphics, type Gpu } from './gpus';
import { environmentFor, type HostCompiler } from './host-compiler';
import { CHOSEN, Inventory } from './inventory';
import { findNvrtc, withPrivateNvrtc } from './nvrtc';
import { select } from './selection';
import type { Toolkit } from './toolkit';

export interface Toolchain {
  platform: NodeJS.Platform;
  environment: Environment;
  host: HostCompiler;
  toolkit?: Toolkit;
  gpus: Gpu[];
  /** Set if the tools are another machine's, and so are their paths. */
  remote?: RemoteMachine;
}

export interface RemoteMachine {
  name: string;
  /** Warpbench's own folder there. */
  folder: string;
  /** The one here for what is known about it. */
  localFolder: string;
  /** Differs whenever its tools, or the variables that they read, may have changed. */
  identity: string;
  /** Programs run through Slurm, on GPUs that are not known beforehand. */
  isCluster: boolean;
  /** How many compilers may run at once. */
  cores: number;
  driver?: Driver;
  /** The small tools that it has. */
  programs: string[];
  /** Its toolkit's shared libraries. */
  libraries: string[];
}

export function noCompilerFault(): Fault {
  const advice: Partial<Record<NodeJS.Platform, string>> = {
    win32: t`Install Visual Studio or its Build Tools, with the workload "Desktop development with C++".`,
    darwin: t`Run "xcode-select --install".`,
  };
  const fix = advice[process.platform] ?? t`Install g++, on Debian or Ubuntu with "sudo apt install g++".`;
  return { code: 'no-compiler', message: t`No C++ compiler was found.`, fix };
}

/** Starts no program once the answers are cached. A pair that clashes is still returned, for the build to explain. */
export async function findToolchain(projectFolder: string): Promise<Toolchain> {
  const inventory = new Inventory(projectFolder, await readChoices());
  const graphics = await findGraphics(inventory.environment);
  const { compiler, toolkit: found } = await select(inventory, graphics);
  if (!compiler?.host) throw errorOf(compiler?.fault ?? noCompilerFault());
  if (found?.origin === CHOSEN && found.fault && !found.toolkit) throw errorOf(found.fault);
  const { environment, fault } = await environmentFor(compiler.host, inventory.environment);
  if (fault) throw errorOf(fault);
  const toolkit = found?.toolkit && { ...found.toolkit, chosenArchitecture: inventory.choices.architecture };
  const tools = toolkit ? withPrivateNvrtc(toolkit, environment) : { environment };
  return { platform: process.platform, host: compiler.host, gpus: graphics.gpus, ...tools };
}

/** For a shell or a program: `base` with the toolkit's programs first on the path. */
export function withToolkit(base: Environment, toolkit: Toolkit | undefined): Environment {
  if (!toolkit) return base;
  const bin = path.join(toolkit.root, 'bin');
  const nvrtc = process.platform === 'win32' ? findNvrtc(toolkit) : undefined;
  // CUDA 13 keeps its DLLs in bin\x64.
  const folders = [bin, path.join(bin, 'x64'), ...(nvrtc ? [path.dirname(nvrtc)] : [])].filter(existsSync);
  return { ...withSearchPath(base, [...folders, ...searchPath(base)]), CUDA_PATH: toolkit.root };
}
