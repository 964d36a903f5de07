import { once } from 'node:events';
import type { Command } from '../../../protocol/build';
import type { ToolResult } from '../../process/run-tool';
import type { Agent } from './agent';

export interface RemoteToolOptions {
  workingDirectory?: string;
  environment?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

/** One template error can print gigabytes. */
const MAX_TOOL_LOG_CHARACTERS = 16 << 20;

/** As `runTool` does here. Paths are the host's. */
export async function runOn(agent: Agent, command: Command, options: RemoteToolOptions = {}): Promise<ToolResult> {
  const { workingDirectory = '/', environment, input, signal, onOutput } = options;
  signal?.throwIfAborted();
  const child = agent.spawn({ ...command, workingDirectory, environment: { LANGUAGE: 'C', ...environment } });
  let log = '';
  const outputs = [child.pipe, child.errors].map(async (stream) => {
    stream.setEncoding('utf8').on('data', (text: string) => {
      if (log.length < MAX_TOOL_LOG_CHARACTERS) log += text;
      onOutput?.(text);
    });
    await once(stream, 'end');
  });
  child.pipe.end(input);
  const kill = () => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  const [{ status, signal: killedBy }] = await Promise.all([child.ended, ...outputs]).finally(() =>
    signal?.removeEventListener('abort', kill),
  );
  signal?.throwIfAborted();
  const ending = killedBy ? `warpbench: error: ${command.program} was ended by ${killedBy}\n` : '';
  return { ok: status === 0 && !killedBy, log: log + ending };
}
