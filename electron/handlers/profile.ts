import type { Handlers } from '../../protocol/request';
import type { profileRequests } from '../../protocol/profile';
import type { RunContext } from '../running/runner';

export function profileHandlers(_context: RunContext): Handlers<typeof profileRequests> {
  return {};
}
