import type { Assembly, Baseline } from '../../../protocol/assembly';
import { t } from '../../../protocol/i18n';
import { useProject, useSelection } from '../../shell/selection';
import { IconButton } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select, type Option } from '../../ui/select';
import { choose, pin, type ViewChoice } from './store';

const FORMATS: Option<ViewChoice['format']>[] = [
  { value: 'ptx', label: 'PTX' },
  { value: 'sass', label: 'SASS' },
];
const ALL = '*';
const MAX_KERNELS = 500;
const MAX_NAME_LENGTH = 90;

const keyOf = (baseline?: Baseline) => JSON.stringify(baseline ?? null);
const shorten = (name: string) => (name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name);

interface AssemblyToolbarProps {
  file: string;
  choice: ViewChoice;
  assembly?: Assembly;
}

export function AssemblyToolbar({ file, choice, assembly }: AssemblyToolbarProps) {
  const { configurations } = useProject();
  const current = useSelection((selection) => selection.configuration);
  const baselines: { label: string; baseline?: Baseline }[] = [
    { label: t`No diff` },
    { label: t`Diff with last build`, baseline: { snapshot: 'built' } },
    { label: t`Diff with pinned`, baseline: { snapshot: 'pinned' } },
    ...configurations
      .filter((configuration) => configuration !== current || keyOf({ configuration }) === keyOf(choice.baseline))
      .map((configuration) => ({ label: t`Diff with ${configuration}`, baseline: { configuration } })),
  ];
  const kernels = new Set([
    ...(assembly?.kernels.slice(0, MAX_KERNELS) ?? []),
    ...(assembly?.kernel ? [assembly.kernel] : []),
  ]);
  return (
    <div className="assembly-toolbar">
      <Select
        label={t`Format`}
        value={choice.format}
        options={FORMATS}
        onChange={(format) => choose(file, { format })}
      />
      {assembly && (
        <>
          <Select
            label={t`Assembly architecture`}
            value={choice.arch ?? assembly.arch}
            options={assembly.architectures.map((value) => ({ value }))}
            onChange={(arch) => choose(file, { arch })}
          />
          <Select
            label={t`Assembly kernel`}
            value={assembly.kernel ?? ALL}
            options={[
              { value: ALL, label: t`All kernels` },
              ...[...kernels].map((value) => ({ value, label: shorten(value) })),
            ]}
            onChange={(kernel) => choose(file, { kernel: kernel === ALL ? undefined : kernel })}
          />
          <Select
            label={t`Compare`}
            value={keyOf(choice.baseline)}
            options={baselines.map(({ label, baseline }) => ({ value: keyOf(baseline), label }))}
            onChange={(key) =>
              choose(file, { baseline: baselines.find(({ baseline }) => keyOf(baseline) === key)?.baseline })
            }
          />
          <IconButton icon="pin" label={t`Pin This Text to Compare With`} onPress={() => attempt(() => pin(file))} />
        </>
      )}
    </div>
  );
}
