import { Button } from 'react-aria-components';
import { ODD_COLORS } from '../../../protocol/frame-colors';

import { ODD_KINDS, type Survey } from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { WithTooltip } from '../../ui/controls';
import { formatPixel, formatPlace, formatShape, formatShort, formatThread } from './format';
import { goTo, pixelOfPlace, viewOf } from './navigation';
import { itemAt } from './plot';
import { rangeOf, type Scene } from './scene';
import { usePointer, useViewer } from './store';
import { surveySoFar } from './surveys';
import { pixelAt, type Extent, type Point } from './viewport';

function pixelUnder(scene: Scene, canvas: Extent, point: Point): number | undefined {
  if (scene.isPlot) return itemAt(scene, canvas, point);
  return pixelOfPlace(scene, pixelAt(viewOf(scene, canvas), point));
}

function describePixel({ samples, reference, mode, isPlot }: Scene, pixel: number): string {
  const place = isPlot ? `[${pixel}]` : formatPlace(samples, pixel);
  const value = formatPixel(samples, pixel);
  const values = mode === 'difference' ? t`${place} differs by ${value}` : `${place} = ${value}`;
  return reference && mode === 'wipe' ? t`${values}; pinned ${formatPixel(reference.samples, pixel)}` : values;
}

function describeWhole(scene: Scene): string {
  const { samples, shot, isPlot } = scene;
  const { low, high } = rangeOf(scene, samples, surveySoFar(samples));
  const isPlain = isPlot || (low === 0 && high === 255);
  const shape = formatShape(scene.mode === 'difference' ? shot.samples : samples);
  return isPlain ? shape : t`${shape}, ${formatShort(low)} to ${formatShort(high)}`;
}

export function Footer({ scene, survey }: { scene: Scene; survey?: Survey }) {
  const { point, probe } = usePointer();
  const canvas = useViewer((state) => state.canvas);
  const pixel = point ? pixelUnder(scene, canvas, point) : probe && pixelOfPlace(scene, probe);
  const { block } = scene.shot.options;
  const odd = ODD_KINDS.flatMap((kind) => (survey?.odd[kind].count ? [{ kind, ...survey.odd[kind] }] : []));
  return (
    <footer className="viewer-footer">
      <output className="truncate" aria-label={t`Pixel`} aria-live={probe ? 'polite' : 'off'}>
        {pixel === undefined ? describeWhole(scene) : describePixel(scene, pixel)}
      </output>
      {!scene.isPlot && (
        <output aria-label={t`Zoom`}>{Number((viewOf(scene, canvas).scale * 100).toPrecision(3))}%</output>
      )}
      {(block || odd.length > 0) && (
        <div className="viewer-notes">
          {block && (
            <output className="truncate spacer" aria-label={t`Thread`} aria-live="off">
              {pixel === undefined
                ? t`Blocks of ${block.join(' × ')} threads`
                : formatThread(scene.samples, pixel, block)}
            </output>
          )}
          {odd.map(({ kind, count, firstAt }) => (
            <WithTooltip key={kind} text={t`Go to the first ${kind}`}>
              <Button className="viewer-link" onPress={() => goTo(firstAt)}>
                <span className="swatch" style={{ background: ODD_COLORS[kind] }} />
                {figure(count)} {kind}
              </Button>
            </WithTooltip>
          ))}
        </div>
      )}
    </footer>
  );
}
