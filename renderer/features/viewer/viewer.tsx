import { t } from '../../../protocol/i18n';
import { Banner, Button, EmptyState } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { rich } from '../../ui/rich';
import { useBuild } from '../build/store';
import { PlaybackBar, SliceBar } from './bars';
import { CompareBar } from './compare';
import { titleOf, viewAsRaw } from './files';
import { Footer } from './footer';
import { Header } from './header';
import { Inspector } from './inspector';
import { PictureCanvas } from './picture-canvas';
import { Plot } from './plot';
import { RawLayoutForm } from './raw-layout-form';
import { sceneOf, type Scene } from './scene';
import { shownStream, useViewer } from './store';
import type { Stream } from './streams';
import { useExactSurvey } from './surveys';
import { ValueTable } from './value-table';
import './viewer.css';

function NoPicture() {
  const hasEnded = useBuild(({ run }) => run?.ending !== undefined);
  return (
    <EmptyState icon="file-media" title={hasEnded ? t`The program showed no picture` : t`No picture yet`}>
      <p>{rich`Press ${<kbd>F5</kbd>} to run. A program shows a host or device buffer here with one call:`}</p>
      <pre className="viewer-hint">{'#include <warpbench.h>\nwarpbench::show(pixels, width, height);'}</pre>
      <p>{t`Images and .npy files open here too.`}</p>
    </EmptyState>
  );
}

function UnreadFile({ stream }: { stream: Stream }) {
  if (stream.question) return <RawLayoutForm key={stream.key} stream={stream} question={stream.question} />;
  if (!stream.problem)
    return (
      <EmptyState icon="loading codicon-modifier-spin" title={t`Reading ${titleOf(stream)}…`}>
        {null}
      </EmptyState>
    );
  return (
    <EmptyState icon="warning" title={t`Cannot show ${titleOf(stream)}`}>
      <p role="alert">{stream.problem}</p>
      <p>{t`It is read again when it changes.`}</p>
      <Button onPress={() => attempt(() => viewAsRaw(stream.name))}>{t`View as Raw Data…`}</Button>
    </EmptyState>
  );
}

function Shown({ scene, isInspecting }: { scene: Scene; isInspecting: boolean }) {
  const survey = useExactSurvey(scene.samples, scene.subject);
  // The two frames of a comparison share a scale, which depends on both.
  useExactSurvey(scene.mode === 'pinned' ? scene.shot.samples : scene.reference?.samples, scene.subject);
  return (
    <>
      <CompareBar scene={scene} />
      <div className="viewer-body">
        {scene.isPlot ? (
          <>
            <Plot scene={scene} />
            {!isInspecting && <ValueTable scene={scene} />}
          </>
        ) : (
          <PictureCanvas scene={scene} />
        )}
        {scene.stream.problem && (
          <Banner icon="warning" text={t`${scene.stream.problem} This is the last good picture.`} />
        )}
      </div>
      <SliceBar scene={scene} />
      <PlaybackBar scene={scene} />
      {isInspecting && <Inspector scene={scene} />}
      <Footer scene={scene} survey={survey} />
    </>
  );
}

export function Viewer() {
  const state = useViewer();
  const [stream, scene] = [shownStream(state), sceneOf(state)];
  return (
    <section className="viewer" aria-label={t`Viewer`}>
      <Header hasPicture={scene !== undefined} />
      {scene ? (
        <Shown scene={scene} isInspecting={state.isInspecting} />
      ) : stream ? (
        <UnreadFile stream={stream} />
      ) : (
        <NoPicture />
      )}
    </section>
  );
}
