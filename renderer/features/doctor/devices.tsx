import type { DoctorReport } from '../../../protocol/doctor';
import { driverName } from '../../../protocol/doctor-text';
import { t } from '../../../protocol/i18n';
import { EmptyState } from '../../ui/controls';
import { useDoctor } from './store';

export function Devices({ report }: { report: DoctorReport }) {
  const devices = useDoctor((state) => state.devices);
  if (report.gpus.length === 0) {
    return (
      <EmptyState icon="chip" title={t`No GPU to query`}>
        <p>{t`The Overview says why. Programs run on the CPU meanwhile, and the Occupancy pane has each architecture's limits.`}</p>
      </EmptyState>
    );
  }
  if (!Array.isArray(devices)) {
    return (
      <EmptyState
        icon={devices ? 'error' : 'chip'}
        title={devices ? t`The driver did not answer` : t`Asking the driver…`}
      >
        <p>{devices?.failure}</p>
      </EmptyState>
    );
  }
  return devices.map(({ name, groups }, index) => (
    <section key={index}>
      <h1>{name}</h1>
      <p className="muted">{t`Device ${index}. Driver ${driverName(report)}.`}</p>
      <div className="doctor-groups">
        {groups.map(({ title, rows }) => (
          <table key={title} className="doctor-table">
            <caption>{title}</caption>
            <tbody>
              {rows.map(({ label, value }) => (
                <tr key={label}>
                  <th scope="row" className="muted">
                    {label}
                  </th>
                  <td>{value}</td>
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </section>
  ));
}
