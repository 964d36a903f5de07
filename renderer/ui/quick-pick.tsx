import fuzzysort from 'fuzzysort';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Dialog } from 'react-aria-components';
import { flushSync } from 'react-dom';
import { t } from '../../protocol/i18n';
import { errorMessage } from '../ipc';
import { showModal } from './modal';
import { rowAfterKey, VirtualList } from './virtual-list';

export interface PickItem<Value> {
  label: string;
  icon?: ReactNode;
  detail?: string;
  /** A shortcut. */
  hint?: string;
  value: Value;
}

export interface Picker<Value> {
  placeholder: string;
  emptyText: string;
  find: (text: string) => PickItem<Value>[] | Promise<PickItem<Value>[]>;
}

function highlighted(label: string, text: string): ReactNode {
  return fuzzysort.single(text, label)?.highlight((match, index) => <mark key={index}>{match}</mark>) ?? label;
}

function QuickPick<Value>({ placeholder, emptyText, find, close }: Picker<Value> & { close: (value?: Value) => void }) {
  const [text, setText] = useState('');
  const [found, setFound] = useState<{ text?: string; items: PickItem<Value>[]; note: string }>({
    items: [],
    note: t`Looking…`,
  });
  const [index, setIndex] = useState(0);
  // Enter can arrive before the results for the last letters do.
  const acceptOnArrival = useRef(false);

  useEffect(() => {
    let current = true;
    const show = (items: PickItem<Value>[], note: string) => {
      if (!current) return;
      if (acceptOnArrival.current && items[0]) return close(items[0].value);
      acceptOnArrival.current = false;
      // An Enter between now and a deferred render would wait for results that have already come.
      flushSync(() => {
        setFound({ text, items, note });
        setIndex(0);
      });
    };
    Promise.resolve(find(text)).then(
      (items) => show(items, emptyText),
      (error: unknown) => show([], errorMessage(error)),
    );
    return () => void (current = false);
  }, [text, find, close, emptyText]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    setIndex(rowAfterKey(event, index, found.items.length) ?? index);
    if (event.key !== 'Enter') return;
    // Otherwise the key would go on to type a line into the editor that gets the focus back.
    event.preventDefault();
    const item = found.items[index];
    if (found.text !== text) acceptOnArrival.current = true;
    else if (item) close(item.value);
  };
  return (
    <Dialog className="popup quick-pick" aria-label={placeholder}>
      <input
        className="text-input"
        role="combobox"
        aria-label={placeholder}
        aria-expanded={found.items.length > 0}
        aria-controls="quick-pick"
        aria-activedescendant={found.items[index] && `quick-pick-${index}`}
        placeholder={placeholder}
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {found.items.length === 0 && <p className="muted">{found.note}</p>}
      <VirtualList
        id="quick-pick"
        role="listbox"
        aria-label={t`Results`}
        hidden={found.items.length === 0}
        rows={found.items}
        rowHeight={26}
        selectedIndex={index}
        rowProps={(item) => ({
          role: 'option',
          onClick: () => close(item.value),
          children: (
            <>
              {item.icon}
              <span className="truncate">{highlighted(item.label, text)}</span>
              <span className="truncate quick-pick-detail">{item.detail}</span>
              {item.hint && <kbd>{item.hint}</kbd>}
            </>
          ),
        })}
      />
    </Dialog>
  );
}

export function pick<Value>(picker: Picker<Value>): Promise<Value | undefined> {
  return showModal<Value>((close) => <QuickPick {...picker} close={close} />);
}

/** Picks from a fixed list, filtered as the user types. */
export function pickFrom<Value>(placeholder: string, items: PickItem<Value>[]): Promise<Value | undefined> {
  const find = (text: string) =>
    text
      ? fuzzysort
          .go(text, items, { keys: ['label', 'detail'], limit: items.length, threshold: 0 })
          .map(({ obj }) => obj)
      : items;
  return pick({ placeholder, emptyText: t`Nothing matches. Try fewer letters.`, find });
}
