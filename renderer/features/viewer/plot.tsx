import { ticks } from 'd3-array';
import { useCallback } from 'react';
import { clamp } from '../../../protocol/clamp';
import { ODD_COLORS } from '../../../protocol/frame-colors';
import { widen } from '../../../protocol/frame-display';
import { fractionOf, joinRanges } from '../../../protocol/frame-statistics';
import { envelopeOf, type Envelope } from './envelope';
import { titleOf } from './files';
import { channelClass, formatShort } from './format';
import { useGestures } from './gestures';
import { useJob } from './jobs';
import { goTo, spanOf } from './navigation';
import './plot.css';
import type { Scene } from './scene';
import { useViewer } from './store';
import type { Extent, Point } from './viewport';

/** In CSS pixels. */
const DOT_SPACING = 8;

export function itemAt(scene: Scene, canvas: Extent, { x }: Point): number {
  const { first, count } = spanOf(scene);
  return clamp(Math.floor(first + (x / canvas.width) * count), 0, scene.samples.pixelCount - 1);
}

export function Plot({ scene }: { scene: Scene }) {
  const { samples, stream, display } = scene;
  const canvas = useViewer((state) => state.canvas);
  const [width, height] = [canvas.width / devicePixelRatio, canvas.height / devicePixelRatio];
  const { first, count } = spanOf(scene);
  const pinned = scene.mode === 'wipe' ? scene.reference?.samples : undefined;
  const measure = useCallback(
    function* () {
      const envelopes: Envelope[] = [];
      for (const each of pinned ? [pinned, samples] : [samples])
        envelopes.push(yield* envelopeOf(each, { first, count }, Math.ceil(width)));
      return envelopes;
    },
    [samples, pinned, first, count, width],
  );
  const envelopes = useJob(measure, scene.subject, 0) ?? [];
  const gestures = useGestures(true, (pointer) => pointer.type === 'press' && goTo(itemAt(scene, canvas, pointer)));

  const isShown = (channel: number) => typeof display.channel !== 'number' || display.channel === channel;
  const data = joinRanges(
    envelopes.flatMap(({ ranges }) => ranges.filter((_, channel) => isShown(channel)).map(joinRanges)),
  );
  const reach = Math.max(0, -data.low, data.high);
  const range =
    typeof display.range === 'object'
      ? display.range
      : widen(display.range === 'symmetric' ? { low: -reach, high: reach } : data);
  const across = (item: number) => ((item + 0.5 - first) / count) * width;
  const down = (value: number) => (1 - clamp(fractionOf(value, range), -1, 2)) * height;
  const trace = ({ positions, ranges }: Envelope, channel: number) =>
    (ranges[channel] ?? [])
      .map(({ low, high }, bucket, all) => {
        const [x, before] = [across(positions[bucket] ?? 0).toFixed(1), all[bucket - 1]];
        if (low > high) return '';
        return `${before && before.low <= before.high ? 'L' : 'M'}${x},${down(low).toFixed(1)}V${down(high).toFixed(1)}`;
      })
      .join('');
  const levels = ticks(range.low, range.high, Math.max(2, height / 50));
  const digits =
    [4, 6, 9].find((each) => new Set(levels.map((level) => formatShort(level, each))).size === levels.length) ?? 15;
  const longest = Math.max(4, ...levels.map((level) => formatShort(level, digits).length));
  const items = ticks(first, first + count - 1, Math.max(2, width / 90)).filter(Number.isInteger);
  const latest = envelopes.at(-1);
  return (
    <div className="plot" style={{ paddingLeft: Math.max(52, longest * 7 + 14) }}>
      <div className="plot-area">
        <svg className="plot-axes" aria-hidden>
          {levels.map((level) => (
            <g key={level} transform={`translate(0 ${Math.round(down(level)) + 0.5})`}>
              <line x2="100%" />
              <text x={-8} dy="0.33em" textAnchor="end">
                {formatShort(level, digits)}
              </text>
            </g>
          ))}
          {items.map((item) => (
            <text key={item} x={across(item)} y={height + 18} textAnchor="middle">
              {item}
            </text>
          ))}
        </svg>
        <svg className="plot-lines" aria-hidden data-dots={width / count >= DOT_SPACING || undefined}>
          <marker id="plot-dot" overflow="visible">
            <circle r={1.5} fill="context-stroke" />
          </marker>
          {[...(latest?.odd ?? [])].map(([bucket, kind]) => (
            <path key={bucket} d={`M${across(latest?.positions[bucket] ?? 0)},0V${height}`} stroke={ODD_COLORS[kind]} />
          ))}
          {stream.marked !== undefined && <path className="plot-mark" d={`M${across(stream.marked)},0V${height}`} />}
          {envelopes.flatMap((envelope, layer) =>
            envelope.ranges.map(
              (_, channel) =>
                isShown(channel) && (
                  <path
                    key={`${layer} ${channel}`}
                    className={`plot-trace ${envelope === latest ? channelClass(samples, channel) : 'pinned'}`}
                    d={trace(envelope, channel)}
                  />
                ),
            ),
          )}
        </svg>
        <div {...gestures} aria-label={titleOf(stream)} />
      </div>
    </div>
  );
}
