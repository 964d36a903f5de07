import { useEffect } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { devicesText, reportText } from '../../../protocol/doctor-text';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { ensureTrusted, useWorkspace } from '../../shell/workspace';
import { Button, EmptyState, IconButton } from '../../ui/controls';
import { attempt, notify } from '../../ui/notifications';
import { Compatibility } from './compatibility';
import { Devices } from './devices';
import { FindingList } from './finding';
import { Overview } from './overview';
import { checkAgain, examine, useDoctor, type Section } from './store';
import { Tools } from './tools';
import './doctor.css';

const SECTIONS = { Overview, Compatibility, Devices, Tools };
const TITLES: Record<Section, string> = {
  Overview: t`Overview`,
  Compatibility: t`Compatibility`,
  Devices: t`Devices`,
  Tools: t`Tools`,
};

async function copyReport(): Promise<void> {
  const { report, devices } = useDoctor.getState();
  if (!report) return;
  const parts = [reportText(report), Array.isArray(devices) ? devicesText(devices) : devices?.failure];
  await navigator.clipboard.writeText(`${parts.filter(Boolean).join('\n\n')}\n`);
  notify('info', t`The report is on the clipboard.`);
}

function InstallStatus() {
  const { installing, installFailure } = useDoctor();
  if (installFailure) {
    return (
      <div className="doctor-install" role="alert">
        <FindingList findings={[installFailure]} />
        <IconButton
          icon="close"
          label={t`Hide This Message`}
          onPress={() => useDoctor.setState({ installFailure: undefined })}
        />
      </div>
    );
  }
  if (!installing) return null;
  return (
    <div className="doctor-install" role="status">
      <strong>{t`Installing ${installing.name}`}</strong>
      <progress aria-label={t`Installation`} value={installing.fraction} />
      <span className="muted truncate spacer">{installing.line}</span>
      <Button onPress={() => attempt(() => request('doctor.cancelInstall'))}>{t`Cancel`}</Button>
    </div>
  );
}

export function DoctorPage() {
  const { trusted } = useWorkspace();
  const { section, report, activity, failure } = useDoctor();
  useEffect(() => {
    if (trusted) attempt(examine);
  }, [trusted]);

  if (!trusted) {
    return (
      <EmptyState icon="shield" title={t`The Doctor runs compilers to try them`}>
        <p>{t`Nothing is run in this window until you trust its folder.`}</p>
        <Button onPress={() => attempt(ensureTrusted)}>{t`Trust Folder…`}</Button>
      </EmptyState>
    );
  }
  if (failure) {
    return (
      <EmptyState icon="error" title={t`This machine could not be examined`}>
        <p>{failure}</p>
        <Button onPress={() => attempt(checkAgain)}>{t`Check Again`}</Button>
      </EmptyState>
    );
  }
  if (!report) {
    return (
      <EmptyState icon="pulse" title={t`Examining this machine`}>
        <p role="status">{activity}…</p>
      </EmptyState>
    );
  }
  return (
    <Tabs
      className="doctor"
      selectedKey={section}
      onSelectionChange={(key) => useDoctor.setState({ section: key as Section })}
    >
      <div className="doctor-header">
        <TabList aria-label={t`Sections`} className="doctor-tabs">
          {Object.entries(TITLES).map(([name, title]) => (
            <Tab key={name} id={name}>
              {title}
            </Tab>
          ))}
        </TabList>
        <span className="muted truncate doctor-activity" role="status">
          {activity && `${activity}…`}
        </span>
        <Button
          icon="refresh"
          isDisabled={activity !== undefined}
          onPress={() => attempt(checkAgain)}
        >{t`Check Again`}</Button>
        <Button icon="copy" onPress={() => attempt(copyReport)}>{t`Copy Report`}</Button>
      </div>
      <InstallStatus />
      {Object.entries(SECTIONS).map(([name, Content]) => (
        <TabPanel key={name} id={name} className="doctor-body">
          <Content report={report} />
        </TabPanel>
      ))}
    </Tabs>
  );
}
