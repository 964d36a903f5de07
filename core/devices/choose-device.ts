import { parseDeviceChoice, type Device, type DeviceChoice } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import type { Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';

/** A build needs only a toolkit to be for the GPU. A run needs the GPU too, which on a cluster is one that its job asks for. */
export function chooseDevice(
  { toolkit, gpus, remote }: Toolchain,
  choice: DeviceChoice,
  toRun: boolean,
  jobGpus = 1,
): Device {
  const { kind } = parseDeviceChoice(choice);
  const host = remote?.name;
  const cpu: Device = host ? { kind: 'cpu', name: `${host}: CPU`, host } : { kind: 'cpu', name: 'CPU' };
  if (kind === 'cpu') return cpu;
  const [gpu] = gpus;
  const hasGpu = remote?.isCluster ? jobGpus > 0 : gpu !== undefined;
  if (toolkit && (hasGpu || !toRun))
    return host ? { kind: 'gpu', name: gpuName(gpu?.name, host), host } : { kind: 'gpu', name: gpu?.name ?? 'GPU' };
  const absent = remote?.isCluster ? t`"slurm.gpus" is 0` : t`no NVIDIA GPU was found`;
  const reason = toolkit ? absent : t`no CUDA toolkit was found`;
  if (kind === 'auto') return { ...cpu, reason };
  const fix = host
    ? t`"warpbench remote check ${host}" shows what it has.`
    : toolkit
      ? t`The Doctor ("warpbench doctor") says why. Or choose the CPU device.`
      : t`The Doctor ("warpbench doctor") says how to get one. Or choose the CPU device.`;
  throw new UserError(toolkit ? 'no-gpu' : 'no-toolkit', t`Cannot use the GPU: ${reason}.`, { fix });
}

export const gpuName = (model: string | undefined, host: string): string => `${host}: ${model ?? 'GPU'}`;
