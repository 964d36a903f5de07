import { Input, Label, NumberField } from 'react-aria-components';
import type { Diagnostic } from '../../../protocol/diagnostic';
import { t, tAs } from '../../../protocol/i18n';
import { formatDuration } from '../../../protocol/measures';
import type { KernelProfile, Profile, ProfileChoice } from '../../../protocol/profile';
import { describeLaunch, describeLaunches } from '../../../protocol/profile-words';
import { openFile } from '../../editor/editors';
import { baseName } from '../../paths';
import { Button, EmptyState, Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select } from '../../ui/select';
import { useKernels } from '../build/kernel-table';
import { isBusy, useBuild } from '../build/store';
import { CountersView } from './counters-view';
import './profile.css';
import { startProfile, useProfile } from './store';

const ALL = '*';
const MAX_CHOICES = 100;

const choose = (change: Partial<ProfileChoice>) =>
  useProfile.setState(({ choice }) => ({ choice: { ...choice, ...change } }));

function Toolbar() {
  const { choice, profile } = useProfile();
  const compiled = useKernels();
  const isWorking = useBuild(isBusy);
  const known = [...(profile?.kernels ?? []), ...compiled.slice(0, MAX_CHOICES)].map(({ name }) => name);
  const names = [...new Set([...known, choice.kernel ?? []].flat())].toSorted();
  return (
    <div className="profile-toolbar">
      <Select
        label={t`Kernel to profile`}
        value={choice.kernel ?? ALL}
        options={[{ value: ALL, label: t`All kernels` }, ...names.map((value) => ({ value }))]}
        onChange={(name) => choose({ kernel: name === ALL ? undefined : name })}
      />
      <NumberField
        value={choice.launch}
        minValue={1}
        step={1}
        onChange={(launch) => Number.isSafeInteger(launch) && choose({ launch })}
      >
        <Label className="muted">{tAs('number')`Launch`}</Label>
        <Input className="text-input" />
      </NumberField>
      <Button icon="play" onPress={() => attempt(startProfile)}>{t`Profile`}</Button>
      <span className="muted truncate" role="status">
        {isWorking ? t`Running…` : profile?.device.name}
      </span>
    </div>
  );
}

type NoticeProps = Pick<Diagnostic, 'severity' | 'message'> & Partial<Diagnostic> & { evidence?: string };

function Notice({ severity, message, evidence, fix, file, line }: NoticeProps) {
  return (
    <div className="profile-notice" role="status">
      <Icon name={severity === 'note' ? 'info' : severity} className={`severity-${severity}`} />
      <div>
        <strong>{message}</strong>
        {evidence && <code>{evidence}</code>}
        {fix && <p>{fix}</p>}
        {file && line && (
          <Button icon="go-to-file" onPress={() => openFile(file, { line })}>
            {`${baseName(file)}:${line}`}
          </Button>
        )}
      </div>
    </div>
  );
}

function KernelList({ kernels, shown }: { kernels: KernelProfile[]; shown: number }) {
  const longest = kernels[0]?.durationNs || 1;
  return (
    <div className="profile-kernels" role="radiogroup" aria-label={t`Measured kernels`}>
      {kernels.map(({ name, durationNs }, index) => (
        <label key={index}>
          <input
            type="radio"
            name="profile-kernel"
            checked={index === shown}
            onChange={() => useProfile.setState({ shown: index })}
          />
          <span className="truncate kernel-name">{name}</span>
          <meter aria-hidden value={durationNs / longest} />
          <span className="profile-figure">{formatDuration(durationNs)}</span>
        </label>
      ))}
    </div>
  );
}

function Report({ profile, shown }: { profile: Profile; shown: number }) {
  const { kernels, fallback, diagnostics, launch } = profile;
  const kernel = kernels[shown];
  return (
    <div className="profile-report" tabIndex={0} role="region" aria-label={t`Profile`}>
      {fallback && <Notice severity="warning" {...fallback} />}
      {diagnostics.map((diagnostic, index) => (
        <Notice key={index} {...diagnostic} />
      ))}
      {kernels.length > 1 && <KernelList kernels={kernels} shown={shown} />}
      {kernel && (
        <header>
          <h2>
            <span className="truncate">{kernel.name}</span>
            <span>{formatDuration(kernel.durationNs)}</span>
          </h2>
          <p className="muted">{t`Launch ${launch}. ${describeLaunch(kernel)}.`}</p>
          {kernel.timing && <p className="muted">{describeLaunches(kernel.timing)}</p>}
        </header>
      )}
      {kernel?.counters && <CountersView kernel={kernel} counters={kernel.counters} />}
    </div>
  );
}

export function ProfileView() {
  const { profile, shown } = useProfile();
  return (
    <div className="profile">
      <Toolbar />
      {profile ? (
        <Report profile={profile} shown={shown} />
      ) : (
        <EmptyState icon="dashboard" title={t`Nothing has been profiled yet`}>
          <p>{t`Press Profile here, or above a kernel in its source, to see what limits it.`}</p>
        </EmptyState>
      )}
    </div>
  );
}
