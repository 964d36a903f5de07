/** Chooses one of a project's configure presets. CMake itself says which apply here, and what they mean. */
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { listed, t } from '../../../protocol/i18n';
import type { ReadProject } from '../../build/prepare';
import { runTool } from '../../process/run-tool';
import { readTextFile } from '../../text/text-file';
import { UserError } from '../../user-error';

const PRESET_FILES = ['CMakePresets.json', 'CMakeUserPresets.json'];
const includesSchema = z.object({ include: z.array(z.string()) }).catch({ include: [] });

export interface Preset {
  name?: string;
  /** The text of each file that may hold presets, or null if there is no such file. */
  files: Map<string, string | null>;
}

async function readPresetFiles(folder: string): Promise<Preset['files']> {
  const files: Preset['files'] = new Map(PRESET_FILES.map((name) => [path.join(folder, name), null]));
  for (const file of files.keys()) {
    const text = (await readTextFile(file).catch(() => undefined))?.text ?? null;
    files.set(file, text);
    for (const name of includesSchema.parse(parse(text ?? '')).include) {
      const included = path.resolve(path.dirname(file), name);
      if (!files.has(included)) files.set(included, null);
    }
  }
  return files;
}

/** What `cmake --list-presets` prints. */
export const parsePresetNames = (log: string): string[] =>
  Array.from(log.matchAll(/^ {2}"([^"\r\n]+)"/gm), ([, name = '']) => name);

export async function choosePreset(program: string, read: ReadProject, signal?: AbortSignal): Promise<Preset> {
  const { project, configured, toolchain } = read;
  const wanted = configured.settings['cmake.preset'];
  if (wanted === 'none') return { files: new Map() };
  const files = await readPresetFiles(project.folder);
  const file = [...files].find(([, text]) => text !== null)?.[0];
  if (!file && !wanted) return { files };

  const options = { signal, environment: toolchain.environment, workingDirectory: project.folder };
  const { ok, log } = await runTool({ program, args: ['--list-presets'] }, options);
  if (!ok) {
    const message = log
      .replace(/^CMake Error: /, '')
      .replace(/\s+/g, ' ')
      .trim();
    throw new UserError('cmake', message, {
      file,
      fix: t`Correct the presets or update CMake, or set "cmake.preset" to none.`,
    });
  }
  const names = parsePresetNames(log);
  if (wanted && !names.includes(wanted))
    throw new UserError('usage', t`There is no CMake preset "${wanted}". Choose from: ${listed([...names, 'none'])}.`);
  const isFor = (configuration: string) => (name: string) => name.toLowerCase().includes(configuration.toLowerCase());
  const general = names.find((name) => !['debug', 'release'].some((other) => isFor(other)(name)));
  return { name: wanted || (names.find(isFor(configured.configuration)) ?? general ?? names[0]), files };
}
