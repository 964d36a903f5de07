/** The files of the settings folder that may be edited by hand: JSON with comments, and a version. */
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { t } from '../../protocol/i18n';
import { readTextFile } from '../text/text-file';
import { parseJson, sheetError } from './sheet-document';

/** A file with no version is of version 1. */
export const formatVersionSchema = (newest: number) =>
  z
    .int()
    .max(newest, { error: t`This file is from a newer version of Warpbench` })
    .optional();

/** A missing file is an empty one. A mistake is reported by its key and line. */
export async function readSettingsFile<Value>(
  file: string,
  schema: z.ZodType<Value>,
): Promise<{ text: string; value: Value }> {
  const text = existsSync(file) ? (await readTextFile(file)).text : '{}\n';
  const { data, error } = schema.safeParse(parseJson(file, text));
  if (!error) return { text, value: data };
  const [issue] = error.issues;
  throw sheetError({ file, text }, (issue?.path ?? []) as string[], issue?.message ?? error.message);
}
