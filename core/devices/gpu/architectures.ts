import { architectureNumber } from '../../../protocol/architectures';
import { t } from '../../../protocol/i18n';
import type { Settings } from '../../../protocol/properties';
import type { Gpu } from '../../toolchain/gpus';
import type { Toolkit } from '../../toolchain/toolkit';
import { UserError } from '../../user-error';

export function automaticArchitectures(toolkit: Toolkit, gpus: Gpu[]): string[] {
  if (toolkit.chosenArchitecture) return [toolkit.chosenArchitecture];
  const [oldest = 0] = toolkit.architectures;
  const [first] = gpus;
  if (!first) return [`sm_${oldest}`];
  const usable = gpus.filter((gpu) => gpu.architecture >= oldest);
  if (usable.length === 0) {
    const message = t`${first.name} is sm_${first.architecture}, and CUDA ${toolkit.version} starts at sm_${oldest}.`;
    throw new UserError('gpu-too-old', message, { fix: t`Install an older toolkit, or choose the CPU device.` });
  }
  // The driver compiles PTX for a GPU that is newer than the toolkit.
  return usable.map(({ architecture }) =>
    toolkit.architectures.includes(architecture)
      ? `sm_${architecture}`
      : `compute_${toolkit.architectures.findLast((known) => known < architecture)}`,
  );
}

/** The `sm_` and `compute_` targets that the settings stand for on this machine, oldest first. */
export function resolveArchitectures(settings: Settings, toolkit: Toolkit, gpus: Gpu[]): string[] {
  const written = settings['cuda.architectures'];
  const names = (written.length > 0 ? written : ['auto'])
    .flatMap((name) => (name === 'auto' ? automaticArchitectures(toolkit, gpus) : [name]))
    .sort((a, b) => architectureNumber(a) - architectureNumber(b));
  const ptx = settings['cuda.embedPtx'] ? names.slice(-1).map((name) => name.replace('sm_', 'compute_')) : [];
  return [...new Set([...names, ...ptx])];
}

export function gencodeFlags(targets: string[]): string[] {
  return targets.map((target) => `-gencode=arch=${target.replace('sm_', 'compute_')},code=${target}`);
}
