import { useMemo } from 'react';
import { Button } from 'react-aria-components';
import { COLOR_MAPS } from '../../../protocol/frame-colors';
import { isScalar, leveller, shownChannels } from '../../../protocol/frame-display';
import type { Samples } from '../../../protocol/frame-samples';
import {
  distribution,
  joinRanges,
  type Distribution,
  type Range,
  type Survey,
} from '../../../protocol/frame-statistics';
import { t } from '../../../protocol/i18n';
import { channelClass, channelName, formatShort, formatValue, formatWithin } from './format';
import { useJob } from './jobs';
import { goTo } from './navigation';
import type { Scene } from './scene';
import { exactSurvey } from './surveys';

const SCALE_STOPS = 64;

function* describe(samples: Samples) {
  const survey = yield* exactSurvey(samples);
  return { samples, survey, spread: yield* distribution(samples, survey) };
}

/** Heights are square roots, so that rare values show. The strip below gives the colour that each value is shown in. */
function Histogram({
  scene: { samples, display, isPlot },
  found,
  shown,
}: {
  scene: Scene;
  found?: { survey: Survey; spread: Distribution };
  shown: Range;
}) {
  const spread = found?.spread;
  const { low, high } = found ? joinRanges(found.survey.channels) : shown;
  const counts = shownChannels(samples, display).map((channel) => ({
    channel,
    bins: [...(spread?.channels[channel]?.bins ?? [])],
  }));
  const tallest = Math.sqrt(Math.max(1, ...counts.flatMap(({ bins }) => bins)));
  const [level, map] = [leveller(shown, display), COLOR_MAPS[isScalar(samples, display) ? display.colorMap : 'Grey']];
  const stops = Array.from({ length: SCALE_STOPS + 1 }, (_, stop) => {
    const value = low * (1 - stop / SCALE_STOPS) + high * (stop / SCALE_STOPS);
    return map(level(display.channel === 'length' ? Math.abs(value) : value) / 255);
  });
  return (
    <figure className="histogram">
      <svg role="img" aria-label={t`Histogram`} viewBox="0 0 1 1" preserveAspectRatio="none">
        {counts.map(({ channel, bins }) => (
          <path
            key={channel}
            className={channelClass(samples, channel)}
            d={`M0,1${bins.map((count, bin) => `V${1 - Math.sqrt(count) / tallest}H${(bin + 1) / bins.length}`).join('')}V1`}
          />
        ))}
      </svg>
      {!isPlot && <div className="color-scale" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />}
      <figcaption>
        <span>{low <= high && formatShort(low)}</span>
        <span>{!spread ? t`Measuring…` : low > high && t`No value is finite`}</span>
        <span>{low <= high && formatShort(high)}</span>
      </figcaption>
    </figure>
  );
}

function Extreme({ samples, pixel, channel }: { samples: Samples; pixel: number; channel: number }) {
  if (pixel < 0) return <td>{t`none`}</td>;
  const value = samples.exactAt(pixel * samples.channels + channel);
  return (
    <td title={formatValue(value, samples.type)}>
      <Button className="viewer-link" onPress={() => goTo(pixel)}>
        {formatWithin(value, samples.type, 12)}
      </Button>
    </td>
  );
}

export function Statistics({ scene, shown }: { scene: Scene; shown: Range }) {
  const { samples, subject } = scene;
  const found = useJob(
    useMemo(() => () => describe(samples), [samples]),
    subject,
  );
  return (
    <>
      <Histogram scene={scene} found={found} shown={shown} />
      <table className="statistics" aria-label={t`Statistics`}>
        <thead>
          <tr>
            <td />
            {[t`Min`, t`Max`, t`Mean`, t`Std dev`].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: samples.channels }, (_, channel) => {
            const [extremes, moments] = [found?.survey.channels[channel], found?.spread.channels[channel]];
            return (
              <tr key={channel}>
                <th scope="row" className={channelClass(samples, channel)}>
                  {channelName(samples, channel)}
                </th>
                {found && extremes && moments && (
                  <>
                    <Extreme samples={found.samples} pixel={extremes.lowAt} channel={channel} />
                    <Extreme samples={found.samples} pixel={extremes.highAt} channel={channel} />
                    <td title={String(moments.mean)}>{formatShort(moments.mean, 6)}</td>
                    <td title={String(moments.deviation)}>{formatShort(moments.deviation, 6)}</td>
                  </>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
