import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import { shortcutLabel } from '../../shell/commands';
import { showPanelTab, useDebugSetup } from '../../shell/layout';
import { useProject, useSelection } from '../../shell/selection';
import { Button, IconButton, StatusButton, WithTooltip } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { Select } from '../../ui/select';
import { deviceOptions, useHosts } from '../remote/devices';
import { useIsQueued } from '../remote/queue-status';
import './build.css';
import { isBusy, startBuild, useBuild } from './store';

export function BuildToolbar() {
  const { configuration, device } = useSelection();
  const { configurations } = useProject();
  const { hosts } = useHosts();
  // F5 then starts the debugger.
  const hasBreakpoints = useDebugSetup(({ breakpoints }) => breakpoints.some(({ enabled }) => enabled));
  const busy = useBuild(isBusy);
  const progress = useBuild((state) => state.progress);
  return (
    <>
      <Select
        label={t`Configuration`}
        value={configuration}
        options={configurations.map((value) => ({ value }))}
        onChange={(chosen) => useSelection.setState({ configuration: chosen })}
      />
      <Select
        label={t`Device`}
        icon="chip"
        value={device}
        options={deviceOptions(hosts, device)}
        onChange={(chosen) => useSelection.setState({ device: chosen })}
      />
      <WithTooltip text={t`Build (${shortcutLabel('Mod+Shift+B')})`}>
        <Button icon="tools" onPress={() => attempt(startBuild)}>{t`Build`}</Button>
      </WithTooltip>
      <WithTooltip text={t`Build and Run (${hasBreakpoints ? shortcutLabel('Ctrl+F5') : 'F5'})`}>
        <Button icon="play" primary onPress={() => attempt(() => startBuild({ run: true }))}>{t`Run`}</Button>
      </WithTooltip>
      <IconButton
        icon="debug-stop"
        label={t`Stop`}
        isDisabled={!busy}
        onPress={() => attempt(() => request('build.stop'))}
      />
      {progress && (
        <progress
          className="build-progress"
          aria-label={t`Build`}
          max={progress.steps + 1}
          value={progress.finished + 1}
        />
      )}
    </>
  );
}

export function BuildStatus() {
  const { progress, result, run } = useBuild();
  const isQueued = useIsQueued();
  const item = (icon: string, text: string, tooltip: string, tab: string) => (
    <StatusButton icon={icon} tooltip={tooltip} onPress={() => showPanelTab(tab)}>
      {text}
    </StatusButton>
  );
  const place = run && `${run.device.name}${run.device.reason ? ` (${run.device.reason})` : ''}`;
  const [kind, host] = [result?.device?.kind.toUpperCase(), result?.device?.host];
  const built = result?.ok ? (host ? t`Built for the ${kind} of ${host}` : t`Built for the ${kind}`) : t`Build failed`;
  return (
    <>
      {progress &&
        item(
          'tools',
          progress.steps ? t`Building ${progress.finished} of ${progress.steps}…` : t`Building…`,
          t`Show the build`,
          'build',
        )}
      {!progress && result && item(result.ok ? 'check' : 'error', built, t`Show the build`, 'build')}
      {run &&
        item(
          run.ending?.failed ? 'error' : 'chip',
          run.ending ? t`Ran on ${place}` : isQueued ? t`Waiting for ${place}` : t`Running on ${place}`,
          run.ending?.summary ?? t`Show the program's output`,
          'program',
        )}
    </>
  );
}
