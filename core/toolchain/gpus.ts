import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Driver, Fault, Gpu } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import type { Environment } from '../process/run-tool';
import { findProgram, searchPath, variable } from './environment';
import { catalogued, faultIn } from './faults';
import { entriesOf } from './folders';
import { askTool, BRIEFLY_MS, remembered } from './probe-cache';

export type { Gpu };

export interface Graphics {
  driver?: Driver;
  /** Those that programs may use. */
  gpus: Gpu[];
  /** Why there are none. */
  fault?: Fault;
}

/** What nvidia-smi printed: its overview, and its answer to the query. */
export interface SmiOutput {
  overview: string;
  listing: string;
}

export const SMI_QUERY = ['--query-gpu=index,uuid,compute_cap,name', '--format=csv,noheader'];

/** Only Linux shows in files that a card or the driver has changed. */
const LIFETIME_MS = 10 * 60_000;

/** Reads `index, uuid, compute_cap, name` lines, and keeps the GPUs that CUDA_VISIBLE_DEVICES leaves, in its order. */
export function parseGpus(listing: string, visibleDevices: string | undefined): Gpu[] {
  const all = Array.from(listing.matchAll(/^(\d+), (\S+), (\d+)\.(\d), (.*)$/gm), (match) => {
    const [, index, uuid = '', major, minor, name = ''] = match;
    return { index, uuid, gpu: { name, architecture: Number(`${major}${minor}`) } };
  });
  if (visibleDevices === undefined) return all.map(({ gpu }) => gpu);
  const visible: Gpu[] = [];
  for (const id of visibleDevices.split(',').map((entry) => entry.trim())) {
    // A MIG slice is not listed, and has its card's architecture.
    const found = all.find(({ index, uuid }) => id === index || id.startsWith('MIG-') || (id && uuid.startsWith(id)));
    if (!found) break;
    visible.push(found.gpu);
  }
  return visible;
}

export function parseGraphics({ overview, listing }: SmiOutput, visibleDevices: string | undefined): Graphics {
  const version = /(?:Driver|KMD) Version *: *([\d.]+)/.exec(overview)?.[1];
  const cudaVersion = /CUDA (?:UMD )?Version *: *(\d+\.\d+)/.exec(overview)?.[1];
  const driver = version ? { version, cudaVersion } : undefined;
  const gpus = parseGpus(listing, visibleDevices);
  if (gpus.length > 0) return { driver, gpus };
  if (parseGpus(listing, undefined).length > 0)
    return { driver, gpus, fault: catalogued('no-device', t`CUDA_VISIBLE_DEVICES is "${visibleDevices}".`) };
  if (driver && listing.includes('compute_cap')) {
    const message = t`Driver ${version} is too old to say which architecture its GPUs have.`;
    return { driver, gpus, fault: { code: 'driver-too-old', message, fix: t`Update the NVIDIA driver.` } };
  }
  return { driver, gpus, fault: faultIn(overview, catalogued('no-device')) };
}

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

/** Without a driver, only the bus can tell a machine that needs one from a machine that has no card. */
export function missingDriverFault(busFolder = '/sys/bus/pci/devices'): Fault {
  const has = (device: string, name: string, start: string) => readOrEmpty(path.join(device, name)).startsWith(start);
  if (entriesOf(busFolder).some((device) => has(device, 'vendor', '0x10de') && has(device, 'class', '0x03'))) {
    const fix = t`Install the driver from your distribution or from NVIDIA, and restart. In a container, start it with --gpus all.`;
    return { code: 'no-driver', message: t`This machine has an NVIDIA GPU, but no NVIDIA driver was found.`, fix };
  }
  const fix = t`Nothing is needed to work on the CPU. If the machine does have an NVIDIA GPU, install its driver.`;
  return { code: 'no-gpu', message: t`No NVIDIA GPU or driver was found, so programs run on the CPU.`, fix };
}

/** With no nvidia-smi there is no fault: see `missingDriverFault`, which a build has no time for. */
export async function findGraphics(environment: Environment, { refresh = false } = {}): Promise<Graphics> {
  const older = path.join(variable(environment, 'ProgramFiles') ?? '/', 'NVIDIA Corporation', 'NVSMI');
  const program = findProgram(['nvidia-smi'], [...searchPath(environment), '/usr/lib/wsl/lib', older]);
  if (!program) return { gpus: [] };
  const ask = async (...args: string[]) => (await askTool({ program, args }, { environment })).log;
  async function probe() {
    const [overview, listing] = await Promise.all([ask(), ask(...SMI_QUERY)]);
    // The rest of the overview lists running processes.
    const answer: SmiOutput = { overview: overview.split('\n', 5).join('\n'), listing };
    return { answer, lifetimeMs: parseGpus(listing, undefined).length > 0 ? LIFETIME_MS : BRIEFLY_MS };
  }
  const state = ['/proc/driver/nvidia/version', '/proc/sys/kernel/random/boot_id'].map(readOrEmpty);
  const output = await remembered([program], ['gpus', state, entriesOf('/dev', /^nvidia\d/)], probe, refresh);
  return parseGraphics(output, environment.CUDA_VISIBLE_DEVICES);
}

export const findGpus = async (environment: Environment): Promise<Gpu[]> => (await findGraphics(environment)).gpus;
