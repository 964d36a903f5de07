import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { StatusButton } from '../../ui/controls';
import { DoctorPage } from './doctor-page';
import { DOCTOR_TAB, showDoctor, trackToolchain, useDoctor } from './store';

function ToolchainStatus() {
  const { summary, installing } = useDoctor();
  if (!summary) return null;
  const { label, compiler, worst } = summary;
  return (
    <StatusButton
      icon={installing ? 'cloud-download' : (worst?.severity ?? 'tools')}
      tooltip={worst?.message ?? t`${label} with ${compiler}. Click to open the Doctor`}
      onPress={() => showDoctor('Overview')}
    >
      {installing ? t`Installing ${installing.name}` : label}
    </StatusButton>
  );
}

export const doctorFeature: Feature = {
  start: trackToolchain,
  tabKinds: [{ kind: DOCTOR_TAB, icon: 'pulse', title: () => t`Doctor`, component: DoctorPage }],
  statusItems: [{ side: 'right', component: ToolchainStatus }],
  commands: [
    {
      id: 'doctor.show',
      title: t`Doctor: Check the Toolchain`,
      menu: { name: 'Help', group: 0 },
      run: () => showDoctor('Overview'),
    },
    {
      id: 'doctor.devices',
      title: t`Device Query`,
      menu: { name: 'Help', group: 0 },
      run: () => showDoctor('Devices'),
    },
  ],
};
