import { t } from '../../../protocol/i18n';
import { describeTiming, describeVariant, formatMs, STATUS_WORDS, type Trial } from '../../../protocol/lab';

const MAX_ROWS = 500;

const ROLE_WORDS = { baseline: t`Baseline`, winner: t`Winner`, other: '' };

interface TrialChartProps {
  trials: Trial[];
  baseline?: Trial;
  winner?: Trial;
}

/** A bar for each variant, against a line for the baseline. */
export function TrialChart({ trials, baseline, winner }: TrialChartProps) {
  const rows = [...(baseline ? [baseline] : []), ...trials.slice(0, MAX_ROWS)];
  const top = Math.max(...rows.map(({ timing }) => timing?.highMs ?? 0)) || 1;
  const width = (ms: number) => `${(100 * ms) / top}%`;
  const roleOf = (index: number) => (baseline && index === 0 ? 'baseline' : winner && index === 1 ? 'winner' : 'other');
  return (
    <div className="lab-scroll" tabIndex={0} role="region" aria-label={t`Results`}>
      <table className="tuner-chart" aria-label={t`Variants, fastest first`}>
        <tbody>
          {rows.map((trial, index) => {
            const { timing, registers, status, reason } = trial;
            return (
              <tr key={index} data-role={roleOf(index)} data-status={status}>
                <td className="tuner-role">{ROLE_WORDS[roleOf(index)]}</td>
                <th scope="row">{describeVariant(trial)}</th>
                <td className="muted">{registers && t`${registers} registers`}</td>
                <td className="tuner-time">{timing ? formatMs(timing.medianMs) : STATUS_WORDS[status]}</td>
                <td className="tuner-plot" title={timing ? describeTiming(timing) : reason}>
                  {timing ? (
                    <div>
                      <span className="tuner-bar" style={{ width: width(timing.medianMs) }} />
                      <span
                        className="tuner-spread"
                        style={{ left: width(timing.lowMs), width: width(timing.highMs - timing.lowMs) }}
                      />
                      {baseline?.timing && (
                        <span className="tuner-baseline" style={{ left: width(baseline.timing.medianMs) }} />
                      )}
                    </div>
                  ) : (
                    <div className="muted truncate">{reason}</div>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
