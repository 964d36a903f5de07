import type { Architecture } from '../../../protocol/architectures';
import { plural, t } from '../../../protocol/i18n';
import { launchFault, product, type KernelNeeds, type LaunchSizes } from '../../../protocol/launch-faults';
import { describeOccupancy, occupancyOf } from '../../../protocol/occupancy';

export const demandOf = (launch: LaunchSizes, { registers, sharedBytes }: KernelNeeds) => ({
  threads: product(launch.block) ?? 1,
  registers,
  sharedBytes: sharedBytes + (launch.sharedBytes ?? 0),
});

export function Verdict({ launch, kernel, gpu }: { launch: LaunchSizes; kernel: KernelNeeds; gpu: Architecture }) {
  const fault = launchFault(launch, kernel, gpu);
  const fitted = occupancyOf(demandOf(launch, kernel), gpu);
  return (
    <p className="occupancy-verdict" role="status">
      {fault ? (
        <>
          <span className="error-text">{t`Cannot launch ${fault.reason}`}</span> {fault.fix}
        </>
      ) : (
        <>
          <strong>{t`${describeOccupancy(fitted)}.`}</strong>{' '}
          <span className="muted">{t`Each SM of ${gpu.name} holds ${plural(fitted.activeBlocksPerSm, '# block', '# blocks')}: ${fitted.activeWarpsPerSm} of ${gpu.maxWarps} warps.`}</span>
        </>
      )}
    </p>
  );
}
