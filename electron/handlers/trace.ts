import type { Handlers } from '../../protocol/request';
import type { traceRequests } from '../../protocol/trace';
import type { RunContext } from '../running/runner';

export function traceHandlers(_context: RunContext): Handlers<typeof traceRequests> {
  return {};
}
