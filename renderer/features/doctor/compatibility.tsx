import type { DoctorReport, Finding, ToolkitRow, Verdict } from '../../../protocol/doctor';
import { architectureRange } from '../../../protocol/doctor-text';
import { t } from '../../../protocol/i18n';
import { EmptyState, Icon } from '../../ui/controls';
import { FindingList } from './finding';

const ICONS = { works: 'check', limited: 'warning', fails: 'close' };

interface Line {
  name: string;
  isUsed: boolean;
  verdictIn: (toolkit: ToolkitRow) => Verdict | undefined;
}

/** Pairs that fail for the same reason share one explanation. */
function reasons(lines: Line[], toolkits: ToolkitRow[]): Finding[] {
  const pairs = toolkits.flatMap((toolkit) =>
    lines.flatMap(({ name, verdictIn }) => {
      const fault = verdictIn(toolkit)?.fault;
      return fault ? { name: t`${toolkit.name} with ${name}`, isNamed: fault.message.includes(name), fault } : [];
    }),
  );
  return [...new Map(pairs.map(({ fault }) => [fault.message, fault])).values()].map((fault) => {
    const names = pairs.filter((pair) => pair.fault.message === fault.message && !pair.isNamed).map(({ name }) => name);
    const message = names.length > 0 ? `${names.join('; ')}: ${fault.message}` : fault.message;
    return { ...fault, severity: 'note', message };
  });
}

export function Compatibility({ report: { toolkits: all, compilers, gpus, selected } }: { report: DoctorReport }) {
  const toolkits = all.filter(({ fault }) => !fault);
  if (toolkits.length === 0) {
    return (
      <EmptyState icon="table" title={t`No working toolkit`}>
        <p>{t`Once there is one, each compiler and GPU is tried with it here. The Overview says how to get one.`}</p>
      </EmptyState>
    );
  }
  const lines: Line[] = [
    ...compilers.map(({ name, program }, index): Line => ({
      name,
      isUsed: program === selected.hostCompiler,
      verdictIn: (toolkit) => toolkit.withCompilers[index],
    })),
    ...gpus.map(({ name }, index): Line => ({
      name,
      isUsed: index === 0,
      verdictIn: (toolkit) => toolkit.withGpus[index],
    })),
  ];
  return (
    <>
      <h2>{t`What works together`}</h2>
      <p className="muted">{t`A small kernel is compiled with each pair. Shaded cells are in use.`}</p>
      <div className="doctor-scroll">
        <table className="doctor-table doctor-matrix" aria-label={t`Compatibility`}>
          <thead>
            <tr>
              <td />
              {toolkits.map(({ name, program, architectures }) => (
                <th key={program} scope="col" title={program}>
                  {name}
                  <small className="muted">{architectureRange(architectures)}</small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lines.map(({ name, isUsed, verdictIn }, index) => (
              <tr key={index}>
                <th scope="row">{name}</th>
                {toolkits.map((toolkit) => {
                  const { state = 'fails', summary, fault } = verdictIn(toolkit) ?? {};
                  return (
                    <td
                      key={toolkit.program}
                      title={fault?.message}
                      aria-current={isUsed && toolkit.program === selected.nvcc}
                    >
                      <Icon name={ICONS[state]} className={`doctor-${state}`} /> {summary}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <FindingList findings={reasons(lines, toolkits)} />
    </>
  );
}
