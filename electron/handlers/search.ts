import type { Handlers } from '../../protocol/request';
import { MAX_SEARCH_MATCHES, type SearchMatch, type searchRequests } from '../../protocol/search';
import { FileIndex } from '../search/file-index';
import { searchText } from '../search/text-search';
import type { Workspace } from '../workspace';

const BATCH_INTERVAL_MS = 80;

export function searchHandlers(workspace: Workspace): Handlers<typeof searchRequests> {
  const index = new FileIndex(workspace.folder, workspace.signal);
  workspace.diskChanged.subscribe((changes) => {
    if (changes.some((change) => change.type !== 'update')) index.invalidate();
  });
  let running = new AbortController();
  workspace.own(() => running.abort());

  return {
    'search.files': ({ text }) => index.find(text),
    'search.cancel': () => running.abort(),
    'search.text': async ({ id, query }) => {
      workspace.requireFolder();
      running.abort();
      running = new AbortController();
      const batch: SearchMatch[] = [];
      const flush = () => {
        if (batch.length > 0) workspace.send('search.found', { id, matches: batch.splice(0) });
      };
      const timer = setInterval(flush, BATCH_INTERVAL_MS);
      let count = 0;
      try {
        for await (const match of searchText(workspace.folder, query, running.signal)) {
          if (++count > MAX_SEARCH_MATCHES) return { capped: true };
          batch.push(match);
        }
        return { capped: false };
      } finally {
        clearInterval(timer);
        flush();
      }
    },
  };
}
