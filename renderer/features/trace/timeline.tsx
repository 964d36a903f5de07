import { useEffect, useLayoutEffect, useRef, type PointerEvent } from 'react';
import { createPortal } from 'react-dom';
import { clamp } from '../../../protocol/clamp';
import { t } from '../../../protocol/i18n';
import { formatDuration, formatTime } from '../../../protocol/measures';
import { useTheme } from '../../shell/theme';
import { Facts } from './details';
import { nameOf } from './events';
import { onWheel, useGestures, useHover } from './gestures';
import { GUTTER_WIDTH, LANE_HEIGHT, openSurface, paintOverview, paintTimeline, RULER_HEIGHT } from './paint';
import { moveView, useTrace, type Shown } from './store';
import { lengthOf, timeAt } from './time-range';
import { useSize } from './use-size';

const TOOLTIP_OFFSET = 14;

function Hover({ shown }: { shown: Shown }) {
  const { hover } = useHover();
  if (!hover) return null;
  const { id, x, y } = hover;
  const side = x < innerWidth / 2 ? { left: x + TOOLTIP_OFFSET } : { right: innerWidth - x + TOOLTIP_OFFSET };
  return createPortal(
    <div role="tooltip" className="tooltip trace-tooltip" style={{ ...side, bottom: innerHeight - y + TOOLTIP_OFFSET }}>
      <strong className="truncate">{nameOf(shown.events, id)}</strong>
      <Facts events={shown.events} id={id} />
    </div>,
    document.body,
  );
}

/** Pressing or dragging in it moves the view. The timeline's keys do the same, so it takes no focus. */
export function Overview({ shown }: { shown: Shown }) {
  const [strip, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const grip = useRef(0.5);
  const { width, height } = useSize(strip);
  const { theme } = useTheme();
  const view = useTrace((state) => state.view);
  const durationNs = Math.max(1, shown.events.trace.durationNs);
  useLayoutEffect(() => {
    const surface = canvas.current && openSurface(canvas.current, width, height);
    if (surface) paintOverview(surface, shown);
  }, [canvas, shown, width, height, theme]);

  const timeOf = (event: PointerEvent) =>
    ((event.clientX - event.currentTarget.getBoundingClientRect().left) / width) * durationNs;
  const follow = (event: PointerEvent) =>
    event.currentTarget.hasPointerCapture(event.pointerId) && moveView(lengthOf(view), timeOf(event), grip.current);
  function grab(event: PointerEvent) {
    const share = (timeOf(event) - view.fromNs) / lengthOf(view);
    grip.current = share === clamp(share, 0, 1) ? share : 0.5;
    event.currentTarget.setPointerCapture(event.pointerId);
    follow(event);
  }
  const frame = { left: `${(100 * view.fromNs) / durationNs}%`, width: `${(100 * lengthOf(view)) / durationNs}%` };
  const shownTime = (share: number) => formatTime(timeAt(view, share), view.toNs, lengthOf(view) / 100);
  return (
    <div className="trace-overview">
      <span className="muted truncate" style={{ width: GUTTER_WIDTH }}>
        {t`${formatDuration(lengthOf(view))} of ${formatDuration(durationNs)}`}
      </span>
      <div
        ref={strip}
        role="img"
        aria-label={t`Overview. The timeline shows ${shownTime(0)} to ${shownTime(1)}.`}
        onPointerDown={grab}
        onPointerMove={follow}
      >
        <canvas ref={canvas} />
        <div className="trace-window" style={frame} />
      </div>
    </div>
  );
}

export function Timeline({ shown }: { shown: Shown }) {
  const [scroller, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const { width, height } = useSize(scroller);
  const { theme } = useTheme();
  const selected = useTrace((state) => state.selected);

  useLayoutEffect(() => {
    const element = scroller.current;
    let frame = 0;
    const paint = () => {
      frame = 0;
      const surface = canvas.current && openSurface(canvas.current, width, height);
      if (surface) paintTimeline(surface, shown, useTrace.getState(), element?.scrollTop ?? 0);
    };
    const repaint = () => (frame ||= requestAnimationFrame(paint));
    const unsubscribe = useTrace.subscribe(({ view, selected, range }, before) => {
      if (view !== before.view || selected !== before.selected || range !== before.range) repaint();
    });
    const listening = new AbortController();
    element?.addEventListener('scroll', repaint, listening);
    element?.addEventListener('wheel', onWheel, { passive: false, signal: listening.signal });
    paint();
    return () => {
      listening.abort();
      unsubscribe();
      cancelAnimationFrame(frame);
    };
  }, [scroller, canvas, shown, width, height, theme]);

  useEffect(() => {
    const element = scroller.current;
    if (!element || selected === undefined) return;
    const top = (shown.laneOf[selected] ?? 0) * LANE_HEIGHT;
    element.scrollTo(0, clamp(element.scrollTop, top + LANE_HEIGHT + RULER_HEIGHT - element.clientHeight, top));
  }, [scroller, shown, selected]);
  useEffect(() => () => useHover.setState({ hover: undefined }), []);

  return (
    <div
      ref={scroller}
      className="trace-timeline"
      role="application"
      aria-label={t`Timeline`}
      aria-description={t`Arrow keys select events, and with Shift they measure. W and S zoom, and A and D pan.`}
      tabIndex={0}
      {...useGestures(shown)}
    >
      <div style={{ minHeight: '100%', height: RULER_HEIGHT + shown.lanes.length * LANE_HEIGHT }}>
        <canvas ref={canvas} style={{ width, height }} />
      </div>
      <Hover shown={shown} />
    </div>
  );
}
