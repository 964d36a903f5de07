import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { StatusButton } from '../../ui/controls';
import { trackKernelLenses } from './kernel-lens';
import { checkSoon, trackChecks, useCheck } from './store';

function CheckStatus() {
  const isChecking = useCheck((state) => state.isChecking);
  const failure = useCheck((state) => state.failure);
  if (!isChecking && !failure) return null;
  return (
    <StatusButton
      icon={isChecking ? 'sync' : 'warning'}
      tooltip={isChecking ? t`The compiler is looking at your text` : t`${failure} Click to try again.`}
      onPress={checkSoon}
    >
      {isChecking ? t`Checking` : t`Not checked`}
    </StatusButton>
  );
}

export const checkFeature: Feature = {
  start() {
    trackChecks();
    trackKernelLenses();
  },
  statusItems: [{ side: 'left', component: CheckStatus }],
};
