import type { Finding, Installation } from '../../../protocol/doctor';
import { installationName } from '../../../protocol/doctor-text';
import { t } from '../../../protocol/i18n';
import { Button, Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { install, useDoctor } from './store';

export function InstallButton({ installation, label }: { installation: Installation; label?: string }) {
  const isBusy = useDoctor(({ installing }) => installing !== undefined);
  const name = t`Install ${installationName(installation)}`;
  return (
    <Button
      icon="cloud-download"
      aria-label={name}
      isDisabled={isBusy}
      onPress={() => attempt(() => install(installation))}
    >
      {label ?? name}…
    </Button>
  );
}

export function FindingList({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul className="doctor-findings">
      {findings.map(({ severity, message, fix, evidence, install: installation }) => (
        <li key={message}>
          <span role="img" aria-label={severity}>
            <Icon name={severity === 'note' ? 'info' : severity} className={`doctor-${severity}`} />
          </span>
          <div>
            <p>{message}</p>
            <p className="muted">{fix}</p>
            {evidence && <pre className="muted">{evidence}</pre>}
            {installation && <InstallButton installation={installation} />}
          </div>
        </li>
      ))}
    </ul>
  );
}
