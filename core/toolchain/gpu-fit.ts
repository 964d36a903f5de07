/** Whether a toolkit's programs run on a GPU under a driver. */
import type { Driver, Gpu, Verdict } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import { catalogued } from './faults';
import type { Toolkit } from './toolkit';
import { compareVersions, majorOf } from './versions';

type Described = Pick<Toolkit, 'version' | 'architectures'>;

/** A driver runs the machine code of any toolkit of its major version, but only PTX that is no newer than itself. */
export const isPtxNewer = ({ version }: Described, driver: Driver | undefined): boolean =>
  driver?.cudaVersion !== undefined && compareVersions(version, driver.cudaVersion) > 0;

export function ptxFault(toolkit: Described, driver: Driver | undefined) {
  return catalogued('ptx-too-new', t`CUDA ${toolkit.version} is newer than this driver's CUDA ${driver?.cudaVersion}.`);
}

export function gpuFit(toolkit: Described, gpu: Gpu, driver: Driver | undefined): Verdict {
  const { version, architectures } = toolkit;
  const [oldest = 0] = architectures;
  if (gpu.architecture < oldest) {
    const message = t`${gpu.name} is sm_${gpu.architecture}, and CUDA ${version} starts at sm_${oldest}.`;
    const fix = t`Install an older toolkit: CUDA 12 goes back to sm_50, and CUDA 11 to sm_35.`;
    return { state: 'fails', summary: t`GPU too old`, fault: { code: 'gpu-too-old', message, fix } };
  }
  if (driver?.cudaVersion && majorOf(driver.cudaVersion) < majorOf(version)) {
    const message = t`Driver ${driver.version} runs programs of CUDA ${majorOf(driver.cudaVersion)} and earlier, not of ${version}.`;
    const fix = t`Update the NVIDIA driver, or use CUDA ${driver.cudaVersion}.`;
    return { state: 'fails', summary: t`Driver too old`, fault: { code: 'driver-too-old', message, fix } };
  }
  if (architectures.includes(gpu.architecture)) return { state: 'works', summary: `sm_${gpu.architecture}` };
  if (isPtxNewer(toolkit, driver)) return { state: 'fails', summary: t`PTX too new`, fault: ptxFault(toolkit, driver) };
  const message = t`${gpu.name} is sm_${gpu.architecture}, which CUDA ${version} does not know. The driver compiles PTX for it, so programs start more slowly and cannot use its new features.`;
  const fault = { code: 'gpu-too-new', message, fix: t`Install a newer toolkit.` };
  return { state: 'limited', summary: t`Through PTX`, fault };
}
