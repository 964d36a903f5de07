import { t } from '../../../protocol/i18n';
import { describeTiming, formatMs, timingSource } from '../../../protocol/lab';
import { useLab } from './store';

/** The latest time, and a bar for each edit. */
export function TimingView() {
  const history = useLab((state) => state.history);
  const isCurrent = useLab(
    ({ setup, diagnostics }) => setup?.version === history.at(-1)?.version && diagnostics.length === 0,
  );
  const [latest, previous] = [history.at(-1), history.at(-2)];
  if (!latest) return <aside className="lab-timing muted">{t`The kernel is timed once it has run.`}</aside>;
  const top = Math.max(...history.map(({ highMs }) => highMs)) || 1;
  const height = (ms: number) => `${(100 * ms) / top}%`;
  const change =
    previous && (latest.lowMs > previous.highMs ? 'slower' : latest.highMs < previous.lowMs ? 'faster' : undefined);
  const [less, more] = [latest.medianMs, previous?.medianMs ?? 0].sort((a, b) => a - b);
  const factor = ((more ?? 1) / (less || 1)).toFixed(2);
  return (
    <aside className="lab-timing" aria-label={t`Kernel time`} data-stale={isCurrent ? undefined : ''}>
      <div>
        <strong>{formatMs(latest.medianMs)}</strong>{' '}
        <span className="muted" title={t`The middle half of ${latest.repeats} launches`}>
          {t`${formatMs(latest.lowMs)} to ${formatMs(latest.highMs)}`}
        </span>
      </div>
      <div className="muted">{timingSource(latest.device)}</div>
      {change && (
        <div data-change={change}>
          {change === 'faster'
            ? t`${factor} times faster than before the edit`
            : t`${factor} times slower than before the edit`}
        </div>
      )}
      <ol className="lab-history" aria-label={t`Time after each edit`}>
        {history.map((one) => {
          const label = t`Version ${one.edit}: ${describeTiming(one)}`;
          return (
            <li key={one.edit} aria-label={label} title={label}>
              <span className="lab-bar" style={{ height: height(one.medianMs) }} />
              <span
                className="lab-spread"
                style={{ bottom: height(one.lowMs), height: height(one.highMs - one.lowMs) }}
              />
            </li>
          );
        })}
      </ol>
    </aside>
  );
}
