/** The rows under the picture that move through a volume and through time. */
import { memo } from 'react';
import { t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { IconButton } from '../../ui/controls';
import { Select } from '../../ui/select';
import { Slider } from './fields';
import { hold, step, togglePause } from './playback';
import { changeDisplay, type Scene } from './scene';
import { changeStream, useViewer } from './store';

const AXES = (['z', 'y', 'x'] as const).map((value) => ({ value, label: t`Along ${value}` }));

export function SliceBar({ scene: { plane, stream, samples } }: { scene: Scene }) {
  if (samples.depth === 1) return null;
  return (
    <div className="viewer-bar">
      <Select
        label={t`Slice axis`}
        value={stream.display.sliceAxis}
        options={AXES}
        onChange={(sliceAxis) => changeStream({ display: { ...stream.display, sliceAxis }, view: undefined })}
      />
      <Slider
        label={t`Slice`}
        min={0}
        max={plane.sliceCount - 1}
        value={plane.slice}
        onChange={(slice) => changeDisplay({ slice })}
      />
      <span className="viewer-count">
        {stream.display.sliceAxis} = {plane.slice}
      </span>
    </div>
  );
}

const PlaybackButtons = memo(function PlaybackButtons({ isPaused }: { isPaused: boolean }) {
  return (
    <>
      <IconButton icon="chevron-left" label={t`Previous Frame`} onPress={() => step(-1)} />
      <IconButton
        icon={isPaused ? 'play' : 'debug-pause'}
        label={isPaused ? t`Play` : t`Pause`}
        onPress={togglePause}
      />
      <IconButton icon="chevron-right" label={t`Next Frame`} onPress={() => step(1)} />
    </>
  );
});

export function PlaybackBar({ scene: { stream, shot } }: { scene: Scene }) {
  const isPaused = useViewer(({ held }) => held !== undefined);
  const { shots } = stream;
  if (shots.length < 2 && shot.number < 2 && !isPaused) return null;
  const position = Math.max(0, shots.indexOf(shot));
  const isEarlier = shots.slice(position + 1).some(({ number }) => number === 1);
  return (
    <div className="viewer-bar" role="group" aria-label={t`Playback`}>
      <PlaybackButtons isPaused={isPaused} />
      <Slider label={t`History`} min={0} max={shots.length - 1} value={position} onChange={(at) => hold(shots[at])} />
      <span className="viewer-count">
        {isEarlier ? t`Earlier frame ${figure(shot.number)}` : t`Frame ${figure(shot.number)}`}
      </span>
    </div>
  );
}
