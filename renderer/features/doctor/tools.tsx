import type { DoctorReport, Installed } from '../../../protocol/doctor';
import { sentences, t } from '../../../protocol/i18n';
import { Badge, Icon } from '../../ui/controls';
import { InstallButton } from './finding';

function InstalledTable({ title, all, used }: { title: string; all: Installed[]; used?: string }) {
  return (
    <table className="doctor-table doctor-list">
      <caption>{title}</caption>
      <tbody>
        {all.length === 0 && (
          <tr>
            <td className="muted">{t`None was found.`}</td>
          </tr>
        )}
        {all.map(({ name, program, origin, fault }) => (
          <tr key={program}>
            <th scope="row">
              <Icon name={fault ? 'close' : 'check'} className={fault ? 'doctor-fails' : 'doctor-works'} /> {name}
            </th>
            <td>
              <code>{program}</code> {program === used && <Badge>{t`in use`}</Badge>}
              {fault && (
                <p className="muted">
                  {fault.message} {fault.fix}
                </p>
              )}
            </td>
            <td className="muted">{origin}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Tools({ report: { toolkits, compilers, selected, tools, installer } }: { report: DoctorReport }) {
  return (
    <>
      <InstalledTable title={t`Toolkits`} all={toolkits} used={selected.nvcc} />
      <InstalledTable title={t`Host compilers`} all={compilers} used={selected.hostCompiler} />
      <table className="doctor-table doctor-list">
        <caption>{t`Optional tools`}</caption>
        <tbody>
          {tools.map(({ name, purpose, found, advice, install }) => (
            <tr key={name}>
              <th scope="row">
                <Icon name={found ? 'check' : 'dash'} className={found ? 'doctor-works' : 'muted'} /> {name}{' '}
                {found?.version}
              </th>
              <td>
                {found ? <code>{found.path}</code> : sentences(t`Not found.`, !install && advice)}
                <p className="muted">{purpose}</p>
              </td>
              <td>{install && <InstallButton installation={install} label={t`Install`} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {!installer && (
        <p className="muted">{t`With conda or micromamba on PATH, most of these can be installed from here.`}</p>
      )}
    </>
  );
}
