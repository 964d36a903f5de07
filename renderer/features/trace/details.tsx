import { Fragment } from 'react';
import { t } from '../../../protocol/i18n';
import { NO_ROW } from '../../../protocol/trace-model';
import { Button } from '../../ui/controls';
import { attempt } from '../../ui/notifications';
import { viewAllocation, whyNotViewable } from './capture';
import { describeEvent, ERROR_TERM } from './describe';
import { linksOf, nameOf, placeOf, rowIn, type Events } from './events';
import { formatPlace } from './format';
import { select, showSource, useTrace, type Shown } from './store';

const MAX_LINK_BUTTONS = 2;

export function Facts({ events, id }: { events: Events; id: number }) {
  return (
    <dl className="trace-facts">
      {describeEvent(events, id).map(([term, value]) => (
        <Fragment key={term}>
          <dt>{term}</dt>
          <dd className={term === ERROR_TERM ? 'error-text' : undefined}>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Selected({ shown, id }: { shown: Shown; id: number }) {
  const { events } = shown;
  const place = placeOf(events, id);
  const allocation = rowIn(events, 'allocations', id);
  const obstacle = allocation === NO_ROW ? undefined : whyNotViewable(events, allocation);
  return (
    <>
      <strong aria-live="polite">{nameOf(events, id)}</strong>
      <div className="trace-links">
        {allocation !== NO_ROW && !obstacle && (
          <Button
            primary
            icon="eye"
            onPress={() => attempt(() => viewAllocation(shown, allocation))}
          >{t`View Contents…`}</Button>
        )}
        {linksOf(events, id)
          .slice(0, MAX_LINK_BUTTONS)
          .map((linked, at) => (
            <Button
              key={at}
              icon="arrow-right"
              aria-label={t`Select ${nameOf(events, linked)}`}
              onPress={() => select(linked)}
            >
              <span className="truncate">{nameOf(events, linked)}</span>
            </Button>
          ))}
        {place && (
          <Button icon="go-to-file" aria-label={t`Go to ${formatPlace(place)}`} onPress={() => showSource(id)}>
            <span className="truncate">{formatPlace(place)}</span>
          </Button>
        )}
      </div>
      {obstacle && <span className="muted">{obstacle}</span>}
      <Facts events={events} id={id} />
    </>
  );
}

export function Details({ shown }: { shown: Shown }) {
  const selected = useTrace((state) => state.selected);
  return (
    <section className="trace-details" aria-label={t`Selected event`}>
      {selected === undefined ? (
        <>
          <span className="muted">{t`Select an event to see its details, or an allocation to view its contents.`}</span>
          <span className="muted">{t`The wheel zooms and a drag pans. Drag along the ruler to measure.`}</span>
        </>
      ) : (
        <Selected shown={shown} id={selected} />
      )}
    </section>
  );
}
