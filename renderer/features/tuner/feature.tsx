import { t, tAs } from '../../../protocol/i18n';
import { timingSource } from '../../../protocol/lab';
import { formatSweep, parseBlocks, parseDefines, parseLimits } from '../../../protocol/sweep-text';
import type { Feature } from '../../shell/feature';
import { Button, EmptyState, Icon } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { writeLaunch } from '../lab/actions';
import { Field } from '../lab/field';
import { useLab } from '../lab/store';
import { saveWinner, startTuning, stopTuning, trackTuner, useTuner } from './store';
import { TrialChart } from './trial-chart';
import './tuner.css';

const AXES = [
  { key: 'blocks', label: tAs('shapes')`Blocks`, placeholder: t`The usual shapes`, parse: parseBlocks },
  { key: 'maxRegisters', label: t`Register limits`, placeholder: t`Such as 0, 32, 64`, parse: parseLimits },
  { key: 'defines', label: t`Defines`, placeholder: t`Such as TILE=8,16`, parse: parseDefines },
] as const;

function Axis({ axis: { key, label, placeholder, parse } }: { axis: (typeof AXES)[number] }) {
  const text = useLab(({ setup }) => formatSweep(setup?.launch.tune ?? {})[key]);
  const write = (typed: string) => writeLaunch('tune', key, parse(typed));
  return <Field label={label} caption={label} size="long" text={text} placeholder={placeholder} write={write} />;
}

function Summary() {
  const { isRunning, trials, total, result, version, isSaved } = useTuner();
  const closed = useLab(({ setup }) => isSaved || setup?.version !== version);
  const device = useLab(({ setup }) => setup?.device.kind ?? 'cpu');
  if (!result) {
    const hint = t`Each variant is compiled, checked against the launch as it is now, and timed.`;
    const progress = total > 0 ? t`Tried ${trials.length} of ${total}. ${timingSource(device)}.` : t`Compiling…`;
    return (
      <div className="muted" role="status">
        {isRunning ? progress : trials.length > 0 ? t`Stopped. ${progress}` : hint}
      </div>
    );
  }
  const { winner, baseline } = result;
  const speedup = (baseline.timing?.medianMs ?? 0) / (winner?.timing?.medianMs ?? 1);
  return (
    <div className="lab-controls" role="status">
      <strong>
        {winner ? t`The winner is ${speedup.toFixed(2)} times as fast.` : t`No variant is clearly faster.`}
      </strong>
      <span className="muted">{t`${timingSource(result.device.kind)}.`}</span>
      <span className="spacer" />
      {winner && closed && (
        <span className="muted">
          {isSaved ? t`Saved in the project.` : t`The kernel has changed since. Tune again.`}
        </span>
      )}
      {winner && !closed && (
        <Button primary icon="check" onPress={() => attempt(saveWinner)}>{t`Use the Winner`}</Button>
      )}
    </div>
  );
}

function TunerPanel() {
  const kernel = useLab(({ setup, chosen }) => chosen?.launch && setup?.launch.kernel);
  const { isRunning, trials, result, failure } = useTuner();
  if (!kernel) {
    return (
      <EmptyState icon="dashboard" title={t`Nothing to tune yet`}>
        <p>{t`Press “Run in Lab” above a kernel first. The tuner uses that launch’s arguments.`}</p>
      </EmptyState>
    );
  }
  return (
    <div className="lab">
      <div className="lab-main">
        <div className="lab-controls lab-toolbar">
          <strong className="truncate">{kernel}</strong>
          {AXES.map((axis) => (
            <Axis key={axis.key} axis={axis} />
          ))}
          <Button
            primary={!result && !isRunning}
            icon={isRunning ? 'debug-stop' : 'play'}
            onPress={() => attempt(isRunning ? stopTuning : startTuning)}
          >
            {isRunning ? t`Stop Tuning` : t`Tune`}
          </Button>
        </div>
        {failure ? (
          <div className="lab-problem" role="alert">
            <Icon name="error" className="error-text" />
            <p>{failure}</p>
          </div>
        ) : (
          <Summary />
        )}
        {trials.length > 0 && <TrialChart trials={trials} baseline={result?.baseline} winner={result?.winner} />}
      </div>
    </div>
  );
}

export const tunerFeature: Feature = {
  start: trackTuner,
  panelTabs: [{ id: 'tuner', title: t`Tuner`, component: TunerPanel }],
  commands: [{ id: 'tuner.run', title: t`Tune the Lab's Kernel`, menu: { name: 'Run', group: 2 }, run: startTuning }],
};
