import { flushSync } from 'react-dom';
import { t } from '../../../protocol/i18n';
import { useActiveEditor } from '../../editor/editors';
import type { Feature } from '../../shell/feature';
import { showSidebarTab } from '../../shell/layout';
import { SEARCH_INPUT_ID, SearchButtons, SearchView } from './search-view';
import { changeQuery, collectMatches } from './store';

function findInFiles(): void {
  const { editor } = useActiveEditor.getState();
  const selection = editor?.hasTextFocus() ? editor.getSelection() : null;
  const text = selection && editor?.getModel()?.getValueInRange(selection);
  flushSync(() => {
    if (text && !text.includes('\n')) changeQuery({ text });
    showSidebarTab('search');
  });
  const input = document.querySelector<HTMLInputElement>(`#${SEARCH_INPUT_ID}`);
  input?.focus();
  input?.select();
}

export const searchFeature: Feature = {
  start: collectMatches,
  sidebarTabs: [{ id: 'search', title: t`Search`, component: SearchView, actions: SearchButtons }],
  commands: [
    {
      id: 'search.focus',
      title: t`Find in Files`,
      shortcut: 'Mod+Shift+F',
      menu: { name: 'Edit', group: 3 },
      run: findInFiles,
    },
  ],
};
