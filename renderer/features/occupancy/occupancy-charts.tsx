import { useState, type PointerEvent } from 'react';
import { MAX_REGISTERS_PER_THREAD, MAX_THREADS_PER_BLOCK, WARP_SIZE } from '../../../protocol/architectures';
import type { Architecture } from '../../../protocol/architectures';
import { t } from '../../../protocol/i18n';
import { occupancyOf, percent, type Demand, type Limiter } from '../../../protocol/occupancy';
import { figure } from '../../../protocol/words';
import './occupancy.css';

interface ChartsProps {
  gpu: Architecture;
  demand: Demand;
  /** From launch bounds. */
  maxThreads?: number;
  onPick?: (change: Partial<Demand>) => void;
}

interface Axis {
  key: keyof Demand;
  title: string;
  description: string;
  limiters: Limiter[];
  /** Occupancy changes only at multiples of this. */
  step: number;
  most: (gpu: Architecture) => number;
}

export const AXES: Axis[] = [
  {
    key: 'threads',
    title: t`Threads`,
    description: t`Occupancy by threads`,
    limiters: ['warps', 'blocks'],
    step: WARP_SIZE,
    most: () => MAX_THREADS_PER_BLOCK,
  },
  {
    key: 'registers',
    title: t`Registers`,
    description: t`Occupancy by registers`,
    limiters: ['registers'],
    step: 8,
    most: () => MAX_REGISTERS_PER_THREAD,
  },
  {
    key: 'sharedBytes',
    title: t`Shared bytes`,
    description: t`Occupancy by shared bytes`,
    limiters: ['shared'],
    step: 256,
    most: (gpu) => gpu.maxSharedBytesPerBlock,
  },
];

function Chart({ axis, gpu, demand, maxThreads = Infinity, onPick }: ChartsProps & { axis: Axis }) {
  const [hovered, setHovered] = useState<number>();
  const { key, title, step } = axis;
  const most = axis.most(gpu);
  const shareAt = (value: number) => {
    const tried = { ...demand, [key]: value };
    return tried.threads > maxThreads ? 0 : occupancyOf(tried, gpu).occupancy;
  };
  const values = Array.from({ length: Math.ceil(most / step) }, (_, at) => Math.min((at + 1) * step, most));
  const outline = values.map((value) => `V${1 - shareAt(value)}H${value / most}`).join('');
  const valueAt = ({ currentTarget, clientX }: Pick<PointerEvent, 'currentTarget' | 'clientX'>) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return values.find((value) => value >= ((clientX - left) / width) * most) ?? most;
  };
  const shown = hovered ?? demand[key];
  const { occupancy, limiters } = occupancyOf(demand, gpu);
  const isLimiting = occupancy < 1 && limiters.some((name) => axis.limiters.includes(name));
  const reading = `${figure(shown)}: ${percent(shareAt(shown))}`;
  return (
    <figure className="occupancy-chart" data-limiting={isLimiting || undefined}>
      <figcaption>
        <span className="truncate">{title}</span>
        <span className="occupancy-reading">{reading}</span>
      </figcaption>
      <div
        className="occupancy-plot"
        onPointerMove={(event) => setHovered(valueAt(event))}
        onPointerLeave={() => setHovered(undefined)}
        onClick={(event) => onPick?.({ [key]: valueAt(event) })}
      >
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label={t`${axis.description}, ${reading}`}>
          <path className="occupancy-grid" d="M0 0H1M0 0.5H1" />
          <path className="occupancy-area" d={`M0 1${outline}V1`} />
          <path className="occupancy-line" d={`M0 ${1 - shareAt(step)}${outline}`} />
        </svg>
        <span
          className="occupancy-point"
          style={{ left: percent(Math.min(1, shown / most)), bottom: percent(shareAt(shown)) }}
        />
      </div>
      <div className="occupancy-scale">
        <span>0</span>
        <span>{figure(most)}</span>
      </div>
    </figure>
  );
}

/** Occupancy from 0 to 100% against each resource, with the other two held. */
export function OccupancyCharts(props: ChartsProps) {
  return (
    <div className="occupancy-charts">
      {AXES.map((axis) => (
        <Chart key={axis.key} axis={axis} {...props} />
      ))}
    </div>
  );
}
