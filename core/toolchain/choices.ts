/** The user's overrides, in `toolchain.json` of the settings folder. It may be edited by hand. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { architectureSchema, choicesSchema, type Choices } from '../../protocol/doctor';
import { t } from '../../protocol/i18n';
import { configPath } from '../paths';
import { setJsonValue } from '../project/json-edit';
import { formatVersionSchema, readSettingsFile } from '../project/settings-file';
import { writeAtomically } from '../text/text-file';
import { UserError } from '../user-error';
import { isExecutable } from './environment';

const FORMAT_VERSION = 1;

const programPath = z.string().refine((file) => path.isAbsolute(file) && isExecutable(file), {
  error: t`Expected the full path of a program that exists`,
});
const versionSchema = z.object({ formatVersion: formatVersionSchema(FORMAT_VERSION) });
const fileSchema = z.strictObject({
  ...versionSchema.shape,
  nvcc: programPath.nullable().optional(),
  hostCompiler: programPath.optional(),
  architecture: architectureSchema.optional(),
  // Environments come and go, and one that has gone must not stop every build.
  python: z.string().optional(),
});

export const choicesFile = (): string => configPath('toolchain.json');

const load = <Value>(schema: z.ZodType<Value>) => readSettingsFile(choicesFile(), schema);

export async function readChoices(): Promise<Choices> {
  if (!existsSync(choicesFile())) return {};
  const { formatVersion: _, ...choices } = (await load(fileSchema)).value;
  return choices;
}

/** The choices as they are written, though their programs may be gone. */
export async function readWrittenChoices(): Promise<Choices> {
  return (await load(choicesSchema).catch(() => undefined))?.value ?? {};
}

/** Changes the keys that are present, and keeps comments. A damaged or newer file is refused, not replaced. */
export async function writeChoices(change: Choices): Promise<void> {
  const [issue] = fileSchema.extend({ python: programPath.optional() }).safeParse(change).error?.issues ?? [];
  if (issue) throw new UserError('usage', t`${issue.message}, not ${change[issue.path[0] as keyof Choices]}.`);
  let { text } = await load(versionSchema);
  for (const [key, value] of Object.entries({ formatVersion: FORMAT_VERSION, ...change }))
    text = setJsonValue(text, [key], value);
  await writeAtomically(choicesFile(), Buffer.from(text));
}
