import { request } from '../../ipc';
import { shortcutLabel } from '../../shell/commands';
import { showPanelTab } from '../../shell/layout';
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
  const busy = useBuild(isBusy);
  const progress = useBuild((state) => state.progress);
  return (
    <>
      <Select
        label="Configuration"
        value={configuration}
        options={configurations.map((value) => ({ value }))}
        onChange={(chosen) => useSelection.setState({ configuration: chosen })}
      />
      <Select
        label="Device"
        icon="chip"
        value={device}
        options={deviceOptions(hosts, device)}
        onChange={(chosen) => useSelection.setState({ device: chosen })}
      />
      <WithTooltip text={`Build (${shortcutLabel('Mod+Shift+B')})`}>
        <Button icon="tools" onPress={() => attempt(startBuild)}>
          Build
        </Button>
      </WithTooltip>
      <WithTooltip text="Build and Run (F5)">
        <Button icon="play" primary onPress={() => attempt(() => startBuild({ run: true }))}>
          Run
        </Button>
      </WithTooltip>
      <IconButton
        icon="debug-stop"
        label="Stop"
        isDisabled={!busy}
        onPress={() => attempt(() => request('build.stop'))}
      />
      {progress && (
        <progress
          className="build-progress"
          aria-label="Build"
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
  const built = result?.ok ? (host ? `Built for the ${kind} of ${host}` : `Built for the ${kind}`) : 'Build failed';
  return (
    <>
      {progress &&
        item(
          'tools',
          `Building${progress.steps ? ` ${progress.finished} of ${progress.steps}` : ''}…`,
          'Show the build',
          'build',
        )}
      {!progress && result && item(result.ok ? 'check' : 'error', built, 'Show the build', 'build')}
      {run &&
        item(
          run.ending?.failed ? 'error' : 'chip',
          run.ending ? `Ran on ${place}` : isQueued ? `Waiting for ${place}` : `Running on ${place}`,
          run.ending?.summary ?? "Show the program's output",
          'program',
        )}
    </>
  );
}
