import { range } from 'd3-array';
import { t } from '../../../protocol/i18n';
import { formatRate } from '../../../protocol/measures';
import type { Counters } from '../../../protocol/profile';
import { describePoint, rooflinePoints } from '../../../protocol/profile-words';

const [WIDTH, HEIGHT] = [420, 250];
const PLOT = { left: 84, right: WIDTH - 16, top: 16, bottom: HEIGHT - 36 };
const MAX_TICKS = 7;

/** A logarithmic axis over the whole decades that hold the values. */
function axis(values: number[], from: number, to: number) {
  const low = Math.floor(Math.log10(Math.min(...values)));
  const high = Math.floor(Math.log10(Math.max(...values))) + 1;
  return {
    least: 10 ** low,
    ticks: range(low, high + 1, Math.ceil((high - low + 1) / MAX_TICKS)).map((power) => Number(`1e${power}`)),
    at: (value: number) => from + ((Math.log10(value) - low) / (high - low)) * (to - from),
  };
}

/** Arithmetic against its intensity, under the sloping limit of memory and the flat one of each precision. */
export function Roofline({ counters }: { counters: Counters }) {
  const { dram, arithmetic } = counters;
  const points = rooflinePoints(counters);
  if (!dram) return <p className="muted">{t`This GPU does not count its memory traffic.`}</p>;
  if (points.length === 0)
    return (
      <p className="muted">{t`The kernel has no place here: it did no FP32 or FP64 arithmetic, or used no DRAM.`}</p>
    );
  const bandwidth = dram.peakBytesPerSecond;
  const peaks = arithmetic.map(({ peakFlopsPerSecond }) => peakFlopsPerSecond);
  const ridges = peaks.flatMap((peak) => [peak / bandwidth / 10, (peak / bandwidth) * 5]);
  const x = axis([...ridges, ...points.map(({ flopsPerByte }) => flopsPerByte)], PLOT.left, PLOT.right);
  const heights = [...peaks, x.least * bandwidth, ...points.map(({ flopsPerSecond }) => flopsPerSecond)];
  const y = axis(heights, PLOT.bottom, PLOT.top);
  return (
    <figure className="roofline">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={t`Roofline chart`}>
        {x.ticks.map((tick) => (
          <g key={tick} transform={`translate(${x.at(tick)} 0)`}>
            <path className="roofline-grid" d={`M0 ${PLOT.top}V${PLOT.bottom}`} />
            <text y={PLOT.bottom + 14} textAnchor="middle">
              {tick}
            </text>
          </g>
        ))}
        {y.ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${y.at(tick)})`}>
            <path className="roofline-grid" d={`M${PLOT.left} 0H${PLOT.right}`} />
            <text x={PLOT.left - 6} y={4} textAnchor="end">
              {formatRate(tick, 'FLOP')}
            </text>
          </g>
        ))}
        <text
          x={(PLOT.left + PLOT.right) / 2}
          y={HEIGHT - 4}
          textAnchor="middle"
        >{t`FLOP for each byte of DRAM traffic`}</text>
        {arithmetic.map(({ precision, peakFlopsPerSecond: peak }) => (
          <g key={precision} data-precision={precision}>
            <path
              className="roofline-roof"
              d={`M${PLOT.left} ${y.at(x.least * bandwidth)}L${x.at(peak / bandwidth)} ${y.at(peak)}H${PLOT.right}`}
            />
            <text x={PLOT.right - 4} y={y.at(peak) + (precision === 'FP32' ? -8 : 17)} textAnchor="end">
              {`${precision} ${formatRate(peak, 'FLOP')}`}
            </text>
          </g>
        ))}
        {points.map(({ precision, flopsPerByte, flopsPerSecond }) => (
          <circle
            key={precision}
            data-precision={precision}
            cx={x.at(flopsPerByte)}
            cy={y.at(flopsPerSecond)}
            r={4.5}
          />
        ))}
      </svg>
      <figcaption>
        {points.map((point) => (
          <p key={point.precision} data-precision={point.precision}>
            {describePoint(point)}
          </p>
        ))}
      </figcaption>
    </figure>
  );
}
