import { z } from 'zod';
import { UserError } from '../core/user-error';
import type { Reply } from '../protocol/bridge';
import { requests, type RequestName, type Requests } from '../protocol/contract';
import { t } from '../protocol/i18n';
import type { Handlers } from '../protocol/request';
import { describeFailure } from './failure';

const isRequestName = (name: unknown): name is RequestName => typeof name === 'string' && Object.hasOwn(requests, name);

/** Checks a message from the renderer against the contract and runs its handler. Never rejects. */
export async function dispatch(handlers: Handlers<Requests>, name: unknown, params: unknown): Promise<Reply> {
  try {
    if (!isRequestName(name)) throw new UserError('bad-request', t`Unknown request.`);
    const parsed = (requests[name].params as z.ZodType).safeParse(params);
    if (!parsed.success)
      throw new UserError('bad-request', t`Invalid ${name} request: ${z.prettifyError(parsed.error)}`);
    // The compiler cannot see that the schema and the handler were picked by the same name.
    const handler = handlers[name] as (params: unknown) => unknown;
    return { ok: true, value: await handler(parsed.data) };
  } catch (error) {
    return { ok: false, failure: describeFailure(error) };
  }
}
