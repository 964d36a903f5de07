import { connect, debuggerCommand } from '../../core/debug/launch';
import { DebugSession } from '../../core/debug/session';
import { statusOfSignal } from '../../core/run/exit';
import type { Inspector, Site } from '../../core/run/site';
import { UserError } from '../../core/user-error';
import type { debugRequests, DebugState } from '../../protocol/debug';
import { t } from '../../protocol/i18n';
import type { Handlers } from '../../protocol/request';
import type { RunContext } from '../running/runner';

export function debugHandlers({ workspace, runner }: RunContext): Handlers<typeof debugRequests> {
  let current: DebugSession | undefined;
  workspace.own(() => current?.close());

  function session(): DebugSession {
    if (current) return current;
    throw new UserError('not-debugging', t`Nothing is being debugged.`);
  }

  function onState(state: DebugState): void {
    if (state.phase === 'paused') for (const { file } of state.stop.frames) workspace.access.allow(file);
    workspace.send('debug.state', state);
  }

  return {
    'debug.start': async ({ breakpoints, runTo, ...selection }) => {
      const earlier = current;
      let site: Site | undefined;
      let own: DebugSession | undefined;
      const inspector: Inspector<void> = {
        build: { watcher: 'debug' },
        command: (run, given) => debuggerCommand(run, (site = given)),
        // Ctrl+C in the program's terminal ends the run and leaves gdb.
        async read({ failure }, status) {
          const hasDied = status && status !== statusOfSignal('SIGINT') && !failure && !own?.hasConcluded;
          own?.close();
          if (hasDied)
            workspace.warn(t`The debugger ended unexpectedly, and took the program with it. Press F5 to start again.`);
        },
      };
      const result = await runner.run(selection, { inspector, onReport() {} });
      earlier?.close();
      if (!site || !result?.run) return result;
      const connection = await connect(site, result.run.workingDirectory);
      current?.close();
      current = own = new DebugSession(connection, site, {
        onState,
        onProblems: (problems) => workspace.send('debug.problems', problems),
      });
      workspace.send('debug.started', { device: site.device });
      own.start(breakpoints, runTo);
      return result;
    },
    'debug.setBreakpoints': (breakpoints) => current?.setBreakpoints(breakpoints),
    'debug.continue': ({ runTo }) => session().continue(runTo),
    'debug.step': (kind) => session().step(kind),
    'debug.pause': () => session().pause(),
    'debug.focus': (thread) => session().focus(thread),
    'debug.locals': ({ level }) => session().locals(level),
    'debug.evaluate': ({ level, expression, line }) => session().evaluate(level, expression, line),
    'debug.assign': ({ level, expression, value }) => session().assign(level, expression, value),
    'debug.children': ({ handle, first }) => session().children(handle, first),
    'debug.picture': ({ level, expression, layout }) => session().picture(level, expression, layout),
    'debug.console': ({ level, command }) => session().console(level, command),
  };
}
