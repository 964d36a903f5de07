import type { KeyboardEvent } from 'react';
import { ToggleButton } from 'react-aria-components';
import { plural, t } from '../../../protocol/i18n';
import { Icon, IconButton, WithTooltip } from '../../ui/controls';
import { Results, RESULTS_LIST_ID } from './results';
import './search.css';
import { changeQuery, runSearch, stopSearch, useSearch } from './store';

export const SEARCH_INPUT_ID = 'search-input';

const OPTIONS = [
  ['matchCase', 'case-sensitive', t`Match Case`],
  ['wholeWord', 'whole-word', t`Match Whole Word`],
  ['regex', 'regex', t`Use Regular Expression`],
] as const;

function Summary() {
  const { matches, status, problem } = useSearch();
  const found = t`${plural(matches.length, '# result', '# results')} in ${plural(new Set(matches.map(({ path }) => path)).size, '# file', '# files')}`;
  const text = {
    idle: t`Type to search the saved files in this folder.`,
    searching: t`Searching…`,
    stopped: t`Stopped at ${found}.`,
    capped: t`The first ${found}. Type more to narrow the search.`,
    done:
      matches.length > 0
        ? found
        : t`No results. Unsaved edits, files over 16 MiB and files that .gitignore lists are not searched.`,
  }[status];
  return (
    <p role="status" className={`search-summary ${problem ? 'error-text' : 'muted'}`}>
      {problem ?? text}
    </p>
  );
}

export function SearchButtons() {
  const searching = useSearch(({ status }) => status === 'searching');
  if (searching) return <IconButton icon="search-stop" label={t`Stop Search`} onPress={() => stopSearch()} />;
  return <IconButton icon="refresh" label={t`Search Again`} onPress={() => void runSearch()} />;
}

export function SearchView() {
  const { query, matches, status } = useSearch();
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') void runSearch();
    if (event.key === 'Escape' && status === 'searching') stopSearch();
    if (event.key === 'ArrowDown') document.getElementById(RESULTS_LIST_ID)?.focus();
  };
  return (
    <>
      <div className="search-box">
        <input
          id={SEARCH_INPUT_ID}
          className="text-input"
          aria-label={t`Search in folder`}
          placeholder={t`Search`}
          maxLength={2000}
          value={query.text}
          onChange={(event) => changeQuery({ text: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <div className="search-options">
          {OPTIONS.map(([option, icon, label]) => (
            <WithTooltip key={option} text={label}>
              <ToggleButton
                className="icon-button"
                aria-label={label}
                isSelected={query[option]}
                onChange={(on) => changeQuery({ [option]: on })}
              >
                <Icon name={icon} />
              </ToggleButton>
            </WithTooltip>
          ))}
        </div>
      </div>
      <Summary />
      {matches.length > 0 && <Results matches={matches} />}
    </>
  );
}
