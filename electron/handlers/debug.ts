import type { Handlers } from '../../protocol/request';
import type { debugRequests } from '../../protocol/debug';
import type { RunContext } from '../running/runner';

export function debugHandlers(_context: RunContext): Handlers<typeof debugRequests> {
  return {};
}
