import { Input, Label, NumberField } from 'react-aria-components';
import { ARCHITECTURES, findArchitecture } from '../../../protocol/architectures';
import { t } from '../../../protocol/i18n';
import type { Feature } from '../../shell/feature';
import { IconButton } from '../../ui/controls';
import { Select } from '../../ui/select';
import { kernelUse } from '../check/kernel-facts';
import { useCheck } from '../check/store';
import { AXES, OccupancyCharts } from './occupancy-charts';
import { keyOf, showOccupancy, useOccupancy, type OccupancyState } from './store';
import { Verdict } from './verdict';

const EXAMPLE = { arch: 'sm_90', threads: 256, registers: 32, sharedBytes: 0 };
const MAX_KERNELS = 100;

const tryOut = (change: OccupancyState['whatIf']) =>
  useOccupancy.setState(({ whatIf }) => ({ whatIf: { ...whatIf, ...change } }));

function OccupancyPanel() {
  const { kernels = [], launches = [] } = useCheck((state) => state.compiled) ?? {};
  const { chosen, whatIf } = useOccupancy();
  const kernel = kernels.find((other) => keyOf(other) === chosen) ?? kernels[0];
  const use = kernel && kernelUse(kernel, launches);
  const { arch, ...demand } = { ...(use ? { arch: use.gpu.name, ...use.demand } : EXAMPLE), ...whatIf };
  const gpu = findArchitecture(arch);
  if (!gpu) return null;
  const launch = { grid: [1], block: [demand.threads], sharedBytes: demand.sharedBytes, optInBytes: Infinity };
  const { maxThreads } = kernel ?? {};
  return (
    <div className="occupancy">
      <div className="occupancy-controls">
        {kernel && (
          <Select
            label={t`Kernel`}
            value={keyOf(kernel)}
            options={kernels
              .filter((one, at) => at < MAX_KERNELS || one === kernel)
              .map((one) => ({ value: keyOf(one), label: `${one.name} (${one.arch})` }))}
            onChange={(key) => useOccupancy.setState({ chosen: key, whatIf: {} })}
          />
        )}
        <Select
          label={t`Architecture`}
          value={gpu.name}
          options={ARCHITECTURES.map(({ name, family }) => ({ value: name, label: `${name} ${family}` }))}
          onChange={(name) => tryOut({ arch: name })}
        />
        {AXES.map(({ key, title, most }) => (
          <NumberField
            key={key}
            value={demand[key]}
            step={1}
            minValue={key === 'sharedBytes' ? 0 : 1}
            maxValue={Math.max(most(gpu), demand[key])}
            onChange={(value) => Number.isFinite(value) && tryOut({ [key]: value })}
          >
            <Label>{title}</Label>
            <Input className="text-input" />
          </NumberField>
        ))}
        {kernel && Object.keys(whatIf).length > 0 && (
          <IconButton icon="discard" label={t`Back to the Kernel's Figures`} onPress={() => showOccupancy(kernel)} />
        )}
      </div>
      <Verdict launch={launch} kernel={{ registers: demand.registers, sharedBytes: 0, maxThreads }} gpu={gpu} />
      <OccupancyCharts gpu={gpu} demand={demand} maxThreads={maxThreads} onPick={tryOut} />
    </div>
  );
}

export const occupancyFeature: Feature = {
  panelTabs: [{ id: 'occupancy', title: t`Occupancy`, component: OccupancyPanel }],
  commands: [
    { id: 'occupancy.show', title: t`Show Occupancy`, menu: { name: 'View', group: 2 }, run: () => showOccupancy() },
  ],
};
