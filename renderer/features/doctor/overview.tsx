import type { ReactNode } from 'react';
import type { DoctorReport, Installed } from '../../../protocol/doctor';
import { driverName } from '../../../protocol/doctor-text';
import { t } from '../../../protocol/i18n';
import { Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select } from '../../ui/select';
import { FindingList } from './finding';
import { browse, choose } from './store';

/** Programs have absolute paths, so none is mistaken for these. */
const [AUTOMATIC, NONE, BROWSE] = ['automatic', 'none', 'browse'];

function Row({ label, note, children }: { label: string; note?: string; children: ReactNode }) {
  return (
    <div className="doctor-row">
      <span>{label}</span>
      <div>
        {children}
        {note && <code className="muted">{note}</code>}
      </div>
    </div>
  );
}

function ProgramChoice(props: {
  label: string;
  choice: 'nvcc' | 'hostCompiler';
  all: Installed[];
  report: DoctorReport;
}) {
  const { label, choice, all, report } = props;
  const [chosen, selected] = [report.choices[choice], report.selected[choice]];
  const nameOf = (wanted: string | undefined) => all.find(({ program }) => program === wanted)?.name;
  const options = [
    {
      value: AUTOMATIC,
      label: chosen === undefined ? t`Automatic: ${nameOf(selected) ?? t`none found`}` : t`Automatic`,
    },
    ...all.map(({ name, program, origin, fault }) => ({
      value: program,
      label: program === chosen ? name : `${name} (${fault ? t`does not work` : origin})`,
    })),
    ...(chosen && !nameOf(chosen) ? [{ value: chosen, label: t`Missing: ${chosen}` }] : []),
    ...(choice === 'nvcc' ? [{ value: NONE, label: t`None: build for the CPU` }] : []),
    { value: BROWSE, label: t`Browse…` },
  ];
  const change = (value: string) =>
    value === BROWSE
      ? browse(choice)
      : choose({ [choice]: value === AUTOMATIC ? undefined : value === NONE ? null : value });
  return (
    <Row label={label} note={selected}>
      <Select
        label={label}
        value={chosen === null ? NONE : (chosen ?? AUTOMATIC)}
        options={options}
        onChange={(value) => attempt(() => change(value))}
      />
    </Row>
  );
}

function ArchitectureChoice({ report: { toolkits, selected, choices } }: { report: DoctorReport }) {
  const known = toolkits.find(({ program }) => program === selected.nvcc)?.architectures ?? [];
  const names = new Set([
    ...known.map((number) => `sm_${number}`),
    ...(choices.architecture ? [choices.architecture] : []),
  ]);
  if (names.size === 0) return null;
  const automatic = choices.architecture
    ? t`Automatic`
    : t`Automatic: ${selected.architectures.join(', ') || t`none fits`}`;
  return (
    <Row label={t`Architecture`}>
      <Select
        label={t`Default architecture`}
        value={choices.architecture ?? AUTOMATIC}
        options={[{ value: AUTOMATIC, label: automatic }, ...Array.from(names, (value) => ({ value }))]}
        onChange={(value) => attempt(() => choose({ architecture: value === AUTOMATIC ? undefined : value }))}
      />
    </Row>
  );
}

function headline({ ok, gpus, selected }: DoctorReport): string {
  if (!ok) return t`Something needs fixing`;
  if (!selected.nvcc) return t`Ready to build and run on the CPU`;
  return gpus[0] ? t`Ready to run on ${gpus[0].name}` : t`Ready to build for a GPU, and to run on the CPU`;
}

export function Overview({ report }: { report: DoctorReport }) {
  const notes = report.findings.filter(({ severity }) => severity === 'note');
  return (
    <>
      <h1>
        <Icon name={report.ok ? 'pass' : 'error'} className={report.ok ? 'doctor-works' : 'doctor-error'} />
        {headline(report)}
      </h1>
      <FindingList findings={report.findings.filter(({ severity }) => severity !== 'note')} />
      <h2>{t`In use`}</h2>
      <p className="muted">{t`These choices belong to this machine. They are never written into a project.`}</p>
      <ProgramChoice label={t`Toolkit`} choice="nvcc" all={report.toolkits} report={report} />
      <ProgramChoice label={t`Host compiler`} choice="hostCompiler" all={report.compilers} report={report} />
      <ArchitectureChoice report={report} />
      <Row label="GPU">
        {report.gpus.map(({ name, architecture }) => `${name} (sm_${architecture})`).join(', ') || t`None`}
      </Row>
      <Row label={t`Driver`}>{driverName(report)}</Row>
      {notes.length > 0 && <h2>{t`Worth knowing`}</h2>}
      <FindingList findings={notes} />
    </>
  );
}
