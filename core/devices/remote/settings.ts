/** The user's choices about remote machines, in `remotes.json` of the settings folder. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { HOST_NAME } from '../../../protocol/build';
import { t } from '../../../protocol/i18n';
import { configPath } from '../../paths';
import { formatVersionSchema, readSettingsFile } from '../../project/settings-file';
import { writeAtomically } from '../../text/text-file';

const FORMAT_VERSION = 1;

const hostSchema = z.strictObject({
  setup: z.string().optional(),
  folder: z
    .string()
    .regex(/^(~\/)?[\w@+./-]+$/, {
      error: t`Expected a path of letters, digits and @ + . _ - /, which nvcc can cope with`,
    })
    .optional(),
  slurm: z.boolean().optional(),
});
const fileSchema = z.strictObject({
  formatVersion: formatVersionSchema(FORMAT_VERSION),
  sshConfig: z
    .string()
    .refine((file) => path.isAbsolute(file) && existsSync(file), {
      error: t`Expected the full path of a file that exists`,
    })
    .optional(),
  hosts: z.record(z.string().regex(HOST_NAME), hostSchema).default({}),
});

export type RemoteSettings = z.infer<typeof fileSchema>;

/** All that decides how a host is reached. */
export type Destination = z.infer<typeof hostSchema> & { host: string; sshConfig?: string };

const TEMPLATE = `{
  "formatVersion": ${FORMAT_VERSION},
  // The hosts of your ssh config need no entry here, unless they need one of these.
  "hosts": {
    // "cluster": {
    //   "setup": "module load cuda gcc", // Run in a login shell before anything else.
    //   "folder": "/scratch/me",         // Warpbench keeps a folder of its own in here. The default is ~/.cache.
    //   "slurm": true                    // The default is to use Slurm if the host has srun.
    // }
  }
}
`;

export const settingsFile = (): string => configPath('remotes.json');

export async function readSettings(): Promise<RemoteSettings> {
  return (await readSettingsFile(settingsFile(), fileSchema)).value;
}

/** For editing. A new file explains itself. */
export async function ensureSettingsFile(): Promise<string> {
  if (!existsSync(settingsFile())) await writeAtomically(settingsFile(), Buffer.from(TEMPLATE));
  return settingsFile();
}
