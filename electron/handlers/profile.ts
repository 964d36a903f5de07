import { profiler } from '../../core/profile/profiler';
import type { profileRequests } from '../../protocol/profile';
import type { Handlers } from '../../protocol/request';
import type { RunContext } from '../running/runner';
import { runInStages } from '../running/stages';

export function profileHandlers(context: RunContext): Handlers<typeof profileRequests> {
  const { projects, workspace } = context;
  return {
    'profile.start': async ({ kernel, launch, ...selection }) => {
      const target = await projects.folderFor(selection.activeFile);
      const inspector = profiler({ target, kernel, launch, configuration: selection.configuration });
      return runInStages(context, selection, inspector, (event) => workspace.send('profile.report', event));
    },
  };
}
