import type { Handlers } from '../../protocol/request';
import type { remoteRequests } from '../../protocol/remote';
import type { RunContext } from '../running/runner';

export function remoteHandlers(_context: RunContext): Handlers<typeof remoteRequests> {
  return {};
}
