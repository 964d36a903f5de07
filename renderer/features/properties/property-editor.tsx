import { useMemo, useState, type ReactNode } from 'react';
import { ListBox, ListBoxItem } from 'react-aria-components';
import { t } from '../../../protocol/i18n';
import type { PropertyPage } from '../../../protocol/project';
import { PROPERTIES, PROPERTY_KEYS, type PropertyKey } from '../../../protocol/properties';
import { PAGE_TITLES } from '../../../protocol/property-pages';
import { PAGES } from '../../../protocol/property-types';
import { openFile } from '../../editor/editors';
import { errorMessage, RequestError } from '../../ipc';
import { baseName } from '../../paths';
import { Button, EmptyState, IconButton } from '../../ui/controls';
import { Select } from '../../ui/select';
import { CommandPreviewPane } from './command-preview';
import { Launches } from './launches';
import './properties.css';
import { PropertyRow } from './property-row';
import { Configurations, Sheets } from './structure';
import { subjectOfTab } from './subject';
import { usePage, type Edit } from './use-page';

/** Not a possible name of a configuration. */
const ALL_CONFIGURATIONS = '*';

/** The page and configuration that each tab showed last. */
const remembered = new Map<string, { section: string; configuration: string }>();

interface Section {
  title: string;
  content: ReactNode;
}

function searchedText(key: PropertyKey): string {
  const { label, help, visualStudio, flags, type, default: initial } = PROPERTIES[key];
  const example = type.kind === 'boolean' ? true : type.kind === 'integer' ? type.max : initial;
  const spelled = Object.values(flags ?? {}).flatMap((flagsOf) => (flagsOf as (value: unknown) => string[])(example));
  return [key, label, help, visualStudio, ...spelled].join(' ');
}

function propertySections(page: PropertyPage, edit: Edit, matches: (text: string) => boolean): Section[] {
  return PAGES.flatMap((name) => {
    const rows = PROPERTY_KEYS.flatMap((key) => {
      const state = page.properties[key];
      const isShown = state && PROPERTIES[key].page === name && matches(searchedText(key));
      return isShown ? [<PropertyRow key={key} name={key} state={state} edit={edit} />] : [];
    });
    return rows.length > 0 ? [{ title: PAGE_TITLES[name], content: rows }] : [];
  });
}

function Unreadable({ error, retry }: { error: unknown; retry: () => Promise<void> }) {
  const { file, line } = error instanceof RequestError ? error.details : { file: undefined, line: undefined };
  return (
    <EmptyState
      icon="warning"
      title={file && line ? t`${baseName(file)} has a problem on line ${line}` : t`The properties cannot be read`}
    >
      <p role="alert">{errorMessage(error)}</p>
      {file ? (
        <Button onPress={() => openFile(file, { line: line ?? 1 })}>{t`Open ${baseName(file)}`}</Button>
      ) : (
        <Button onPress={() => void retry()}>{t`Try Again`}</Button>
      )}
    </EmptyState>
  );
}

export function PropertyEditor({ argument, isActive }: { argument: string; isActive: boolean }) {
  const subject = useMemo(() => subjectOfTab(argument), [argument]);
  const [place, setPlace] = useState(
    () => remembered.get(argument) ?? { section: 'CUDA', configuration: ALL_CONFIGURATIONS },
  );
  const [search, setSearch] = useState('');
  const wanted = useMemo(
    () => ({ ...subject, configuration: place.configuration === ALL_CONFIGURATIONS ? null : place.configuration }),
    [subject, place.configuration],
  );
  // `address` is that of the page on screen, which lags behind a change of configuration.
  const { address, page, error, reload, editAt } = usePage(wanted);
  if (error) return <Unreadable error={error} retry={reload} />;
  if (!page || !address) return null;

  const moveTo = (change: Partial<typeof place>) => {
    remembered.set(argument, { ...place, ...change });
    setPlace({ ...place, ...change });
  };
  const edit: Edit = (keyPath, value) => editAt(address, keyPath, value);
  const editTop: Edit = (keyPath, value) => editAt({ ...subject, configuration: null }, keyPath, value);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const extra = (title: string, keywords: string, content: ReactNode) =>
    subject.source === undefined && matches(`${title} ${keywords}`) ? [{ title, content }] : [];
  const sections = [
    ...propertySections(page, edit, matches),
    ...extra(
      t`Launches`,
      t`grid block size threads dimensions shared bytes kernel`,
      <Launches launches={page.launches} edit={edit} />,
    ),
    ...extra(
      t`Sheets`,
      t`property props inherit`,
      <Sheets subject={subject} page={page} edit={editTop} reload={reload} />,
    ),
    ...extra(t`Configurations`, '', <Configurations page={page} edit={editTop} />),
  ];
  const current = sections.find(({ title }) => title === place.section) ?? sections[0];
  const configurations = [
    ...new Set([...page.configurations, ...(wanted.configuration ? [wanted.configuration] : [])]),
  ];
  return (
    <div className="properties">
      <header className="properties-header">
        <input
          className="text-input"
          type="search"
          aria-label={t`Search properties`}
          placeholder={t`Search by name or flag`}
          autoFocus={isActive}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Select
          label={t`Edit configuration`}
          value={place.configuration}
          options={[
            { value: ALL_CONFIGURATIONS, label: t`All configurations` },
            ...configurations.map((value) => ({ value })),
          ]}
          onChange={(configuration) => moveTo({ configuration })}
        />
        <IconButton icon="json" label={t`Open ${baseName(page.file)}`} onPress={() => openFile(page.file)} />
      </header>
      <div className="properties-body">
        {words.length === 0 && (
          <ListBox
            className="properties-nav"
            aria-label={t`Pages`}
            selectionMode="single"
            selectionBehavior="replace"
            disallowEmptySelection
            selectedKeys={[current?.title ?? '']}
            onSelectionChange={(keys) => moveTo({ section: String(Array.from(keys)[0]) })}
          >
            {sections.map(({ title }) => (
              <ListBoxItem key={title} id={title}>
                {title}
              </ListBoxItem>
            ))}
          </ListBox>
        )}
        <div key={`${address.configuration}:${words.length > 0 || current?.title}`} className="properties-form">
          {sections
            .filter((section) => words.length > 0 || section === current)
            .map(({ title, content }) => (
              <section key={title}>
                <h2>{title}</h2>
                {content}
              </section>
            ))}
          {sections.length === 0 && (
            <EmptyState icon="search" title={t`No property matches`}>
              <p>{t`Any other flag can go under Additional nvcc Options or Additional Compiler Options.`}</p>
            </EmptyState>
          )}
        </div>
      </div>
      <CommandPreviewPane address={address} page={page} />
    </div>
  );
}
