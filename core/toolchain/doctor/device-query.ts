/** Asks the driver about each GPU, through a small program that needs no toolkit. */
import { mkdir } from 'node:fs/promises';
import type { DeviceProperties } from '../../../protocol/doctor';
import { t } from '../../../protocol/i18n';
import { whileLocked } from '../../build/folder-lock';
import { hashOf, stampOf } from '../../fingerprint';
import { cachePath, installedPath } from '../../paths';
import { programFile } from '../environment';
import { errorOf, faultIn } from '../faults';
import { askTool, remembered } from '../probe-cache';
import type { Toolchain } from '../toolchain';
import { ATTRIBUTES, describeDevice } from './device-attributes';

const TIMEOUT_MS = 60_000;

/** Each GPU is a line: its memory, `number=value` for each attribute, and its name, with tabs between the three. */
export function parseDevices(output: string): DeviceProperties[] {
  return Array.from(output.matchAll(/^device\t(\d+)\t(.*)\t(.*)$/gm), ([, memory, pairs = '', name = '']) => {
    const values = new Map(
      Array.from(pairs.matchAll(/(\d+)=(-?\d+)/g), ([, id, value]) => [Number(id), Number(value)]),
    );
    return describeDevice({ name, memoryBytes: Number(memory), values });
  });
}

async function buildQuery({ host, environment }: Toolchain): Promise<string> {
  const source = installedPath('native-kernels', 'device-query', 'device_query.cpp');
  const folder = cachePath('shared', `device-query-${hashOf([host, stampOf(source)], 12)}`);
  const program = programFile(folder, 'device-query');
  const args =
    host.family === 'msvc'
      ? ['/nologo', '/EHsc', '/std:c++17', source, `/Fe${program}`]
      : ['-std=c++17', source, '-o', program, '-ldl'];
  const compile = async () => {
    await mkdir(folder, { recursive: true });
    const { ok, log } = await askTool(
      { program: host.program, args },
      { environment, workingDirectory: folder },
      TIMEOUT_MS,
    );
    if (ok) return { answer: true, watched: [program] };
    const message = t`The device query could not be compiled.`;
    throw errorOf(faultIn(log, { code: 'broken-compiler', message, fix: t`Choose another host compiler.` }));
  };
  await whileLocked(folder, undefined, () => remembered([source, host.program], 'device query', compile));
  return program;
}

export async function queryDevices(toolchain: Toolchain): Promise<DeviceProperties[]> {
  const command = { program: await buildQuery(toolchain), args: Object.values(ATTRIBUTES).map(String) };
  const { ok, log } = await askTool(command, { environment: toolchain.environment }, TIMEOUT_MS);
  if (ok) return parseDevices(log);
  const fix = t`Check that nvidia-smi works, and restart if the driver was just updated.`;
  throw errorOf(faultIn(log, { code: 'driver-failed', message: t`The driver did not answer.`, fix }));
}
