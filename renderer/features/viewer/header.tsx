import { memo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isList } from '../../../protocol/frame';
import { t } from '../../../protocol/i18n';
import { displayPath } from '../../shell/workspace';
import { showContextMenu } from '../../ui/context-menu';
import { Badge, IconButton } from '../../ui/controls';
import { Select, type Option } from '../../ui/select';
import { useBuild } from '../build/store';
import { pinFrame } from './compare';
import { exportFrame } from './export';
import { IconToggle } from './fields';
import { FILE, titleOf, viewAsRaw } from './files';
import { actualSize, fit, zoomIn, zoomOut } from './navigation';
import { EARLIER_RUN, PROGRAM } from './program-frames';
import { sceneOf } from './scene';
import { changeStream, closeStreams, shownShot, shownStream, showStream, useViewer } from './store';
import type { Stream } from './streams';

function showMenu(button: Element): void {
  const [stream, scene] = [shownStream(), sceneOf()];
  if (!stream) return;
  const { left, bottom } = button.getBoundingClientRect();
  const otherForm = {
    title: scene?.isPlot ? t`Show as Picture` : t`Show as Plot`,
    run: () => changeStream({ showsListAsPicture: scene?.isPlot }),
  };
  showContextMenu({ clientX: left, clientY: bottom }, [
    scene ? [{ title: t`Actual Size`, hint: '1', run: actualSize }, ...(isList(scene.samples) ? [otherForm] : [])] : [],
    scene
      ? [
          ...(scene.isPlot ? [] : [{ title: t`Save as PNG…`, hint: t`as displayed`, run: () => exportFrame('png') }]),
          { title: t`Save as .npy…`, hint: t`exact values`, run: () => exportFrame('npy') },
        ]
      : [],
    [
      ...(stream.source === FILE ? [{ title: t`Raw Layout…`, run: () => viewAsRaw(stream.name) }] : []),
      { title: t`Close Picture`, run: () => closeStreams(({ key }) => key === stream.key) },
    ],
  ]);
}

/** Pictures of one name are told apart by their folder or their source. */
function labelOf(stream: Stream, streams: Stream[]): string {
  if (!streams.some((other) => other !== stream && titleOf(other) === titleOf(stream))) return titleOf(stream);
  return stream.source === FILE ? displayPath(stream.name) : `${titleOf(stream)} (${stream.source})`;
}

/** Its parts follow only what they show, so that an animation's frames do not draw the buttons again. */
export const Header = memo(function Header({ hasPicture }: { hasPicture: boolean }) {
  const choices = useViewer(({ streams }) =>
    JSON.stringify(streams.map((each) => ({ value: each.key, label: labelOf(each, streams) }))),
  );
  const { key, source, stale, badge, isPaused, isInspecting } = useViewer(
    useShallow((state) => {
      const stream = shownStream(state);
      return {
        key: stream?.key,
        source: stream?.source,
        stale: stream?.stale,
        badge: shownShot(state)?.options.badge,
        isPaused: state.held !== undefined,
        isInspecting: state.isInspecting,
      };
    }),
  );
  const isOutdated = useBuild(({ result, progress }) => progress !== undefined || result?.ok === false);
  const warning = source === PROGRAM && isOutdated ? EARLIER_RUN : stale;
  const options = JSON.parse(choices) as Option<string>[];
  return (
    <header className="viewer-header">
      {key && options.length > 1 ? (
        <Select label={t`Picture`} value={key} options={options} onChange={showStream} />
      ) : (
        <span className="truncate">{options[0]?.label ?? t`Viewer`}</span>
      )}
      {hasPicture && (warning ? <span className="badge stale">{warning}</span> : badge && <Badge>{badge}</Badge>)}
      {isPaused && <Badge>{t`Paused`}</Badge>}
      <span className="spacer" />
      <span className="viewer-zoom">
        <IconButton icon="zoom-out" label={t`Zoom Out`} isDisabled={!hasPicture} onPress={zoomOut} />
        <IconButton icon="zoom-in" label={t`Zoom In`} isDisabled={!hasPicture} onPress={zoomIn} />
        <IconButton icon="screen-full" label={t`Fit`} isDisabled={!hasPicture} onPress={fit} />
      </span>
      <IconButton icon="pinned" label={t`Pin to Compare`} isDisabled={!hasPicture} onPress={pinFrame} />
      <IconToggle
        icon="graph"
        label={t`Display and Statistics`}
        isDisabled={!hasPicture}
        isSelected={isInspecting}
        onChange={(isOn) => useViewer.setState({ isInspecting: isOn })}
      />
      <IconButton
        icon="ellipsis"
        label={t`More Viewer Actions`}
        isDisabled={!key}
        onPress={({ target }) => showMenu(target)}
      />
    </header>
  );
});
