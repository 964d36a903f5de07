/** An allocation's contents come from a second run, which must have gone as the traced one did. */
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import type { Moment } from '../../protocol/trace';
import type { SnapshotRequest, Trace } from '../../protocol/trace-model';

export function snapshotRequest({ allocations, launches }: Trace, moment: Moment): SnapshotRequest {
  const [allocation, launch] = [allocations.number[moment.allocation], launches.number[moment.launch]];
  if (!allocation || !launch) throw new UserError('bad-request', t`The trace has no such allocation or launch.`);
  return { allocation, launch };
}

const kernelAt = ({ kernels, launches }: Trace, row: number) => kernels[launches.kernel[row] ?? -1]?.name;

export function capturedBytes(traced: Trace, moment: Moment, again: Trace): Uint8Array {
  const { snapshot } = again;
  if (!snapshot || 'problem' in snapshot)
    throw new UserError('no-snapshot', snapshot?.problem ?? t`The program ended before that launch.`);
  // A program that was stopped may not have reported the kernel yet.
  const ran = again.launches.number.reduce<unknown[]>((names, number, row) => {
    if (number === snapshot.launch) names.push(kernelAt(again, row));
    return names;
  }, []);
  const isOtherKernel = ran.length > 0 && !ran.includes(kernelAt(traced, moment.launch));
  if (isOtherKernel || snapshot.totalBytes !== traced.allocations.bytes[moment.allocation])
    throw new UserError(
      'other-run',
      t`The program made other allocations or launches than when it was traced. Trace it again.`,
    );
  return snapshot.data;
}
