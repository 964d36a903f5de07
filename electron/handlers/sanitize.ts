import type { Handlers } from '../../protocol/request';
import type { sanitizeRequests } from '../../protocol/sanitize';
import type { RunContext } from '../running/runner';

export function sanitizeHandlers(_context: RunContext): Handlers<typeof sanitizeRequests> {
  return {};
}
