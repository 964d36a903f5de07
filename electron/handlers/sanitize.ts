import { sanitizer } from '../../core/sanitize/sanitizer';
import type { Handlers } from '../../protocol/request';
import type { sanitizeRequests } from '../../protocol/sanitize';
import type { RunContext } from '../running/runner';
import { runInStages } from '../running/stages';

export function sanitizeHandlers(context: RunContext): Handlers<typeof sanitizeRequests> {
  const { projects, workspace } = context;
  return {
    'sanitize.start': async ({ tool, ...selection }) => {
      const inspector = sanitizer(await projects.folderFor(selection.activeFile), tool);
      return runInStages(context, selection, inspector, (event) => workspace.send('sanitize.report', event));
    },
  };
}
