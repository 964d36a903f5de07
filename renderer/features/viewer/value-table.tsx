import { useMemo } from 'react';
import { clamp } from '../../../protocol/clamp';
import { t } from '../../../protocol/i18n';
import { figure } from '../../../protocol/words';
import { IconButton } from '../../ui/controls';
import { rowAfterKey, VirtualList } from '../../ui/virtual-list';
import { NumberField } from './fields';
import { channelName, formatValue } from './format';
import { goTo } from './navigation';
import type { Scene } from './scene';

/** A browser cannot scroll through millions of rows. */
const PAGE_ITEMS = 10_000;

export function ValueTable({ scene: { samples, stream, reference, mode } }: { scene: Scene }) {
  const { pixelCount, channels } = samples;
  const marked = Math.min(pixelCount - 1, stream.marked ?? -1);
  const first = Math.floor(Math.max(0, marked) / PAGE_ITEMS) * PAGE_ITEMS;
  const end = Math.min(pixelCount, first + PAGE_ITEMS);
  const items = useMemo(() => Array.from({ length: end - first }, (_, row) => first + row), [first, end]);
  const columns = Array.from({ length: channels }, (_, channel) => [
    {
      title: channels === 1 && mode === 'difference' ? t`Difference` : channelName(samples, channel),
      from: samples,
      channel,
    },
    ...(reference && mode === 'wipe' ? [{ title: t`Pinned`, from: reference.samples, channel }] : []),
  ]).flat();
  return (
    <div className="value-table">
      <div className="viewer-bar">
        <NumberField
          label={t`Go to index`}
          placeholder={t`Go to index`}
          value={marked < 0 ? undefined : marked}
          onChange={(index) => goTo(clamp(Math.round(index), 0, pixelCount - 1))}
        />
        <span className="spacer" />
        {pixelCount > PAGE_ITEMS && (
          <>
            <span className="muted truncate">{t`${figure(first)} to ${figure(end - 1)}`}</span>
            <IconButton
              icon="chevron-left"
              label={t`Previous Page`}
              isDisabled={first === 0}
              onPress={() => goTo(first - PAGE_ITEMS)}
            />
            <IconButton
              icon="chevron-right"
              label={t`Next Page`}
              isDisabled={end === pixelCount}
              onPress={() => goTo(end)}
            />
          </>
        )}
      </div>
      <div className="value-heading" aria-hidden>
        <span>{t`Index`}</span>
        {columns.map(({ title }, column) => (
          <span key={column} className={title === 'Pinned' ? 'pinned' : undefined}>
            {title}
          </span>
        ))}
      </div>
      <VirtualList
        id="viewer-values"
        role="listbox"
        aria-label={t`Values`}
        tabIndex={0}
        rows={items}
        selectedIndex={marked < 0 ? -1 : marked - first}
        onKeyDown={(event) => goTo(rowAfterKey(event, marked, pixelCount) ?? -1)}
        rowProps={(item) => ({
          role: 'option',
          onClick: () => goTo(item),
          children: [
            String(item),
            ...columns.map(({ from, channel }) => formatValue(from.exactAt(item * channels + channel), from.type)),
          ].map((text, column) => (
            <span key={column} className="truncate" title={text}>
              {text}
            </span>
          )),
        })}
      />
    </div>
  );
}
