import { asUserError } from '../core/user-error';
import type { Failure } from '../protocol/bridge';

export function describeFailure(error: unknown): Failure {
  const known = asUserError(error);
  if (known) return { code: known.code, message: known.message, details: known.details };
  console.error(error);
  return { code: 'internal', message: error instanceof Error ? error.message : String(error), details: {} };
}
