import { linesOf } from '../../core/process/lines';
import { yieldToTyping } from '../../core/process/priority';
import { listenPrivately } from '../../core/process/private-socket';
import { UserError } from '../../core/user-error';
import { EVENTS_VARIABLE, type BuildEvent, type BuildResult } from '../../protocol/build';
import { t } from '../../protocol/i18n';
import { ownCommand } from '../own-command';
import type { Terminals } from './terminals';

export interface BuildProcessOptions {
  terminals: Terminals;
  folder: string;
  /** The command and its options. */
  words: string[];
  signal: AbortSignal;
  onEvent: (event: BuildEvent) => void;
}

/** Runs `warpbench build` or `export` in the build pane. Resolves as soon as the result is known, or to null when cancelled. */
export async function runBuildProcess({
  terminals,
  folder,
  words,
  signal,
  onEvent,
}: BuildProcessOptions): Promise<BuildResult | null> {
  const { promise: result, resolve, reject } = Promise.withResolvers<BuildResult | null>();
  const listener = await listenPrivately(async (socket) => {
    for await (const line of linesOf(socket)) {
      const event = JSON.parse(line) as BuildEvent;
      if (signal.aborted) return;
      if (event.type === 'result') resolve(event.result);
      else onEvent(event);
    }
  });

  async function run(): Promise<void> {
    if (signal.aborted) return;
    const command = ownCommand(...words, '--', folder);
    const environment = { ...command.environment, [EVENTS_VARIABLE]: listener.address };
    const child = terminals.start('build', { ...command, workingDirectory: folder, environment });
    yieldToTyping(child.pid);
    signal.addEventListener('abort', () => void child.stop());
    const { status, stopped } = await child.ended;
    // Ctrl+C in the pane is a way to cancel too.
    if (!stopped && status !== 130)
      throw new UserError('build-crashed', t`The build ended unexpectedly. See the Build pane.`);
  }

  // Closing waits for a result that is still on its way, and whichever comes first settles the promise.
  run()
    .finally(() => listener.close())
    .then(() => resolve(null), reject);
  return result;
}
