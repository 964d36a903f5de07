import { useState } from 'react';
import { t } from '../../../protocol/i18n';
import { ensureTrusted, setTrust, useWorkspace } from '../../shell/workspace';
import { Banner, Button, IconButton, StatusButton } from '../../ui/controls';
import { ask } from '../../ui/dialogs';
import { attempt } from '../../ui/notifications';

export async function revokeTrust(): Promise<void> {
  const answer = await ask({
    title: t`Stop trusting this folder?`,
    message: t`You can still read and edit it, but nothing will be built or run here.`,
    choices: { revoke: t`Restrict Folder` },
  });
  if (answer) await setTrust(false);
}

export function TrustBanner() {
  const { trusted } = useWorkspace();
  const [dismissed, setDismissed] = useState(false);
  if (trusted || dismissed) return null;
  return (
    <Banner icon="shield" text={t`You can read and edit this folder. To build and run its code, trust it.`}>
      <Button onPress={() => attempt(() => setTrust(true))}>{t`Trust Folder`}</Button>
      <IconButton icon="close" label={t`Hide This Message`} onPress={() => setDismissed(true)} />
    </Banner>
  );
}

export function TrustStatus() {
  const { trusted } = useWorkspace();
  return (
    <StatusButton
      icon={trusted ? 'workspace-trusted' : 'workspace-untrusted'}
      tooltip={trusted ? t`Code in this folder may be built and run` : t`Nothing is built or run in this folder`}
      onPress={() => attempt(trusted ? revokeTrust : ensureTrusted)}
    >
      {trusted ? t`Trusted` : t`Restricted`}
    </StatusButton>
  );
}
