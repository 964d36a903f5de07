import { t } from '../protocol/i18n';

export interface UserErrorDetails {
  file?: string;
  line?: number;
  fix?: string;
}

/** A failure whose message is written for the user. Any other exception is a bug. */
export class UserError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly details: UserErrorDetails = {},
  ) {
    super(message);
  }
}

const SYSTEM_ERRORS: Record<string, [code: string, message: string]> = {
  ENOENT: ['not-found', t`The file or folder does not exist.`],
  ENOTDIR: ['not-found', t`A part of the path is not a folder.`],
  EEXIST: ['exists', t`A file or folder with that name already exists.`],
  EACCES: ['denied', t`Permission was denied.`],
  EPERM: ['denied', t`The operation is not permitted.`],
  EROFS: ['denied', t`The disk is read-only.`],
  ENOSPC: ['disk-full', t`The disk is full.`],
  EDQUOT: ['disk-full', t`Your disk quota is used up.`],
  EBUSY: ['busy', t`Another program is using the file.`],
  ENAMETOOLONG: ['bad-name', t`The name is too long.`],
};

/** The error itself, or a system error that the user can act on in plain words. Undefined for a bug. */
export function asUserError(error: unknown): UserError | undefined {
  if (error instanceof UserError) return error;
  const { code = '', path } = (error ?? {}) as NodeJS.ErrnoException;
  const known = SYSTEM_ERRORS[code];
  return known && new UserError(...known, { file: path });
}
