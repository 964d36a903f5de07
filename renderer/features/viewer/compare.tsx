import { useMemo } from 'react';
import { Button, ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import { fullScale } from '../../../protocol/frame-display';
import { joinRanges, measureErrors } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { IconButton } from '../../ui/controls';
import { rich } from '../../ui/rich';
import './compare.css';
import { titleOf } from './files';
import { formatShape, formatShort } from './format';
import { useJob } from './jobs';
import { goTo } from './navigation';
import { sceneOf, type Scene } from './scene';
import { useViewer, type CompareMode } from './store';
import type { Shot } from './streams';
import { exactSurvey } from './surveys';
import { ToleranceFigures } from './tolerance';

export function pinFrame(): void {
  const scene = sceneOf();
  if (!scene) return;
  const { shot, stream } = scene;
  const label = [titleOf(stream), shot.options.badge, shot.number > 1 && t`frame ${shot.number}`]
    .filter(Boolean)
    .join(', ');
  useViewer.setState({ pinned: { shot, label }, compareMode: 'current', tolerance: undefined });
}

const unpin = (): void => useViewer.setState({ pinned: undefined });

/** The peak of PSNR is white for colours, and otherwise the span of the pinned values. */
function* compare({ samples }: Shot, { samples: pinned }: Shot) {
  const errors = yield* measureErrors(samples, pinned);
  const { low, high } = joinRanges((yield* exactSurvey(pinned)).channels);
  const peak = ((pinned.type === 'u8' || pinned.channels >= 3) && fullScale(pinned)) || high - low;
  return { ...errors, decibels: 20 * Math.log10(peak / errors.rootMeanSquare) };
}

function Figures({ scene: { shot, stream, isPlot }, reference }: { scene: Scene; reference: Shot }) {
  const subject = useMemo(() => ({ reference, key: stream.key }), [reference, stream.key]);
  const errors = useJob(
    useMemo(() => () => compare(shot, reference), [shot, reference]),
    subject,
  );
  if (!errors) return t`Comparing…`;
  if (errors.differingPixels === 0) return t`Identical: every value is equal.`;
  const { differingPixels, oddCount, largest, largestAt, largestRelative, meanAbsolute, rootMeanSquare, decibels } =
    errors;
  const differing = <b>{figure(differingPixels)}</b>;
  const total = figure(shot.samples.pixelCount);
  return (
    <>
      <span>{isPlot ? rich`${differing} of ${total} items differ` : rich`${differing} of ${total} pixels differ`}</span>
      {oddCount > 0 && <span className="error-text">{rich`${<b>{figure(oddCount)}</b>} by NaN or Inf`}</span>}
      {largest > 0 && (
        <>
          <Button className="viewer-link" onPress={() => goTo(largestAt)}>
            {rich`Max ${<b>{formatShort(largest)}</b>}`}
          </Button>
          {Object.entries({
            [t`Max relative`]: largestRelative,
            [t`Mean`]: meanAbsolute,
            [t`RMS`]: rootMeanSquare,
          }).map(([name, value]) => (
            <span key={name}>
              {name} <b>{formatShort(value)}</b>
            </span>
          ))}
          {Number.isFinite(decibels) && (
            <span>
              PSNR <b>{decibels.toFixed(1)} dB</b>
            </span>
          )}
        </>
      )}
    </>
  );
}

export function CompareBar({ scene }: { scene: Scene }) {
  const pinned = useViewer((state) => state.pinned);
  const tolerance = useViewer((state) => state.tolerance);
  if (!pinned) return null;
  const { reference, shot, mode, isPlot } = scene;
  const modes: Record<CompareMode, string> = {
    current: t`Current`,
    pinned: t`Pinned`,
    wipe: isPlot ? t`Both` : t`Wipe`,
    difference: t`Difference`,
  };
  return (
    <div className="compare" role="group" aria-label={t`Comparison`}>
      <div className="viewer-bar">
        <ToggleButtonGroup
          className="segments"
          aria-label={t`Show`}
          disallowEmptySelection
          isDisabled={!reference}
          selectedKeys={[mode]}
          onSelectionChange={([chosen]) => useViewer.setState({ compareMode: chosen as CompareMode })}
        >
          {Object.entries(modes).map(([id, title]) => (
            <ToggleButton key={id} id={id}>
              {title}
            </ToggleButton>
          ))}
        </ToggleButtonGroup>
        <span className="muted truncate spacer" title={pinned.label}>
          {t`Pinned: ${pinned.label}`}
        </span>
        <IconButton icon="close" label={t`Unpin`} onPress={unpin} />
      </div>
      <div className="compare-figures">
        {!reference ? (
          t`The shapes differ: the pinned frame is ${formatShape(pinned.shot.samples)}.`
        ) : reference === shot ? (
          t`Run again, or choose another picture, to compare it with this one.`
        ) : tolerance && mode === 'difference' ? (
          <ToleranceFigures scene={scene} tolerance={tolerance} />
        ) : (
          <Figures scene={scene} reference={reference} />
        )}
      </div>
    </div>
  );
}
