/** An allocation in the viewer. A trace holds no contents, so the program is run again to fetch them. */
import { bisectLeft, bisectRight } from 'd3-array';
import { useState } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import type { Frame } from '../../../protocol/frame';
import { arrayToFrame } from '../../../protocol/frame-array';
import type { RawLayout } from '../../../protocol/frame-files';
import { t, tAs } from '../../../protocol/i18n';
import { isSameMoment, type Moment } from '../../../protocol/trace';
import { MAX_SNAPSHOT_BYTES, MEMORY_KINDS, NO_ROW, sizesAt } from '../../../protocol/trace-model';
import { figure } from '../../../protocol/words';
import { onEvent, request } from '../../ipc';
import { showPanelTab } from '../../shell/layout';
import { showModal } from '../../ui/modal';
import { attempt } from '../../ui/notifications';
import { PROGRAM } from '../viewer/program-frames';
import { LayoutForm } from '../viewer/raw-layout-form';
import { showFrame } from '../viewer/show';
import { showStream, useViewer } from '../viewer/store';
import { streamKey } from '../viewer/streams';
import { nameOf, placeOf, rowIn, type Events } from './events';
import { guessAllocationLayout } from './guess-layout';
import { fetchParcel, runFor, TRACE_TAB } from './loading';
import { useTrace, type Shown } from './store';

interface Choice {
  launch: number;
  layout: RawLayout;
}

const SOURCE = t`Trace`;

/** By allocation, for the trace on show. */
const layouts = new Map<number, RawLayout>();
let lastLaunch = NO_ROW;
let captured: Moment | undefined;
let wanted: Moment | undefined;

/** The rows of the first and the last launch that ran while the allocation lived. */
function launchesDuring(
  { trace: { launches, allocations } }: Events,
  allocation: number,
): [first: number, last: number] {
  return [
    bisectLeft(launches.startNs, allocations.startNs[allocation] ?? 0),
    bisectRight(launches.startNs, allocations.endNs[allocation] ?? 0) - 1,
  ];
}

/** Undefined if it can be viewed. */
export function whyNotViewable(events: Events, allocation: number): string | undefined {
  if (MEMORY_KINDS[events.trace.allocations.kind[allocation] ?? 0] === 'array')
    return t`A CUDA array cannot be viewed.`;
  const [first, last] = launchesDuring(events, allocation);
  return first > last ? t`No kernel ran while it existed, so it cannot be viewed.` : undefined;
}

interface QuestionProps {
  events: Events;
  allocation: number;
  initial: Choice;
  close: (choice?: Choice) => void;
}

function Question({ events, allocation, initial, close }: QuestionProps) {
  const { launches, allocations } = events.trace;
  const [number, setNumber] = useState(launches.number[initial.launch]);
  const [first, last] = launchesDuring(events, allocation);
  const row = number ? launches.number.lastIndexOf(number, last) : NO_ROW;
  const launch = row >= first ? row : undefined;
  return (
    <Dialog className="popup dialog trace-dialog">
      <LayoutForm
        holder="memory"
        bytes={Math.min(MAX_SNAPSHOT_BYTES, allocations.bytes[allocation] ?? 0)}
        initial={initial.layout}
        isIncomplete={launch === undefined}
        onView={(layout) => launch !== undefined && close({ launch, layout })}
        onCancel={() => close()}
      >
        <Heading slot="title">{nameOf(events, events.first.allocations + allocation)}</Heading>
        <p className="muted">{t`The program runs again, and the memory is copied once the launch has finished.`}</p>
        <div className="raw-layout trace-launch">
          <label>
            {t`After launch`}
            <input
              className="text-input"
              type="number"
              defaultValue={number}
              onChange={({ target }) => setNumber(target.valueAsNumber)}
            />
          </label>
          <span aria-live="polite" className={launch === undefined ? 'error-text' : 'truncate kernel-name'}>
            {launch === undefined
              ? t`Choose a launch from ${launches.number[first]} to ${launches.number[last]}.`
              : nameOf(events, events.first.launches + launch)}
          </span>
        </div>
      </LayoutForm>
    </Dialog>
  );
}

/** The latest picture from the program that is as large as the allocation. */
function pictureLike({ trace }: Events, allocation: number): Frame | undefined {
  return useViewer
    .getState()
    .streams.filter(({ source }) => source === PROGRAM)
    .map(({ shots }) => shots.at(-1)?.frame)
    .findLast((frame) => frame?.data.length === trace.allocations.bytes[allocation]);
}

async function guess(events: Events, allocation: number, launch: number): Promise<RawLayout> {
  const { launches, allocations } = events.trace;
  const place = placeOf(events, events.first.allocations + allocation);
  const source = place && (await request('files.read', { path: place.file }).catch(() => null));
  return guessAllocationLayout({
    bytes: Math.min(MAX_SNAPSHOT_BYTES, allocations.bytes[allocation] ?? 0),
    pitchBytes: allocations.pitchBytes[allocation] ?? 0,
    picture: pictureLike(events, allocation),
    sourceLine: source?.text.split('\n')[(place?.line ?? 0) - 1] ?? '',
    launches: [
      { grid: sizesAt(launches.grid, launch), block: sizesAt(launches.block, launch) },
      ...events.trace.kernels,
    ],
  });
}

async function show({ events }: Shown, moment: Moment): Promise<void> {
  const { allocation, launch } = moment;
  const layout = layouts.get(allocation);
  if (!layout) return;
  const array = await request('trace.readCapture', { ...moment, layout });
  const frame = arrayToFrame(
    { ...array, data: await fetchParcel(array) },
    nameOf(events, events.first.allocations + allocation),
  );
  const picture = pictureLike(events, allocation);
  if (picture?.type === frame.type && picture.width === frame.width)
    Object.assign(frame, { bottomUp: picture.bottomUp, opaque: picture.opaque });
  void showFrame(frame, {
    source: SOURCE,
    badge: tAs('number')`Launch ${figure(events.trace.launches.number[launch] ?? 0)}`,
  });
  showStream(streamKey(SOURCE, frame.name));
}

export async function viewAllocation(shown: Shown, allocation: number): Promise<void> {
  const { events, id } = shown;
  const [first, last] = launchesDuring(events, allocation);
  const launch = lastLaunch >= first && lastLaunch <= last ? lastLaunch : last;
  const initial = { launch, layout: layouts.get(allocation) ?? (await guess(events, allocation, launch)) };
  const choice = await showModal<Choice>((close) => <Question {...{ events, allocation, initial, close }} />);
  if (!choice) return;
  layouts.set(allocation, choice.layout);
  lastLaunch = choice.launch;
  const moment = (wanted = { id, allocation, launch: choice.launch });
  if (isSameMoment(moment, captured)) return show(shown, moment);
  captured = undefined;
  await runFor('capture', () => request('trace.capture', moment));
}

export function trackCaptures(): void {
  useTrace.subscribe(({ shown, selected }, before) => {
    if (shown !== before.shown) {
      layouts.clear();
      [lastLaunch, captured, wanted] = [NO_ROW, undefined, undefined];
    }
    const launch = shown && selected !== before.selected ? rowIn(shown.events, 'launches', selected ?? NO_ROW) : NO_ROW;
    if (launch !== NO_ROW) lastLaunch = launch;
  });
  onEvent('trace.captured', ({ isRunning, ...moment }) => {
    const { shown, activity } = useTrace.getState();
    captured = moment;
    // A run that was ended by the next one still reports.
    if (!shown || !isSameMoment(moment, wanted)) return;
    attempt(() => show(shown, moment));
    if (activity !== 'capture') return;
    showPanelTab(TRACE_TAB);
    if (isRunning) attempt(() => request('build.stop'));
  });
}
