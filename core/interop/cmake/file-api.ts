/** Reads what CMake's file API says about a configured project. */
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { t } from '../../../protocol/i18n';
import { UserError } from '../../user-error';

const fragments = z.array(z.object({ fragment: z.string(), role: z.string().optional() })).default([]);

const compileGroupSchema = z.object({
  language: z.string(),
  compileCommandFragments: fragments,
  includes: z.array(z.object({ path: z.string() })).default([]),
  defines: z.array(z.object({ define: z.string() })).default([]),
});

const targetSchema = z.object({
  id: z.string(),
  name: z.string(),
  type: z.string(),
  artifacts: z.array(z.object({ path: z.string() })).default([]),
  dependencies: z.array(z.object({ id: z.string() })).default([]),
  sources: z.array(z.object({ path: z.string(), compileGroupIndex: z.number().optional() })).default([]),
  compileGroups: z.array(compileGroupSchema).default([]),
  link: z.object({ commandFragments: fragments }).optional(),
});

const reference = z.object({ jsonFile: z.string() });
const indexSchema = z.object({ objects: z.array(reference.extend({ kind: z.string() })) });
const codeModelSchema = z.object({ configurations: z.array(z.object({ targets: z.array(reference) })) });
const filesSchema = z.object({ inputs: z.array(z.object({ path: z.string(), isCMake: z.boolean().optional() })) });
const commandsSchema = z.array(z.object({ file: z.string(), command: z.string() }));

export type CompileGroup = z.infer<typeof compileGroupSchema>;
export type Target = z.infer<typeof targetSchema>;

export interface CodeModel {
  /** Their sources and artifacts have absolute paths. */
  targets: Target[];
  /** The files that CMake read, less its own. */
  inputs: string[];
  /** The sources with relocatable device code, which only their whole commands tell. */
  relocatable: string[];
}

const apiFolder = (buildDir: string, ...parts: string[]) => path.join(buildDir, '.cmake', 'api', 'v1', ...parts);

export async function writeQuery(buildDir: string): Promise<void> {
  const folder = apiFolder(buildDir, 'query', 'client-warpbench');
  await mkdir(folder, { recursive: true });
  await Promise.all(['codemodel-v2', 'cmakeFiles-v1'].map((name) => writeFile(path.join(folder, name), '')));
}

async function readReplies(buildDir: string, folder: string, restore: (text: string) => string): Promise<CodeModel> {
  const read = async <Schema extends z.ZodType>(schema: Schema, name = '') => {
    const text = await readFile(path.resolve(apiFolder(buildDir, 'reply'), name), 'utf8');
    return schema.parse(JSON.parse(text, (_, value: unknown) => (typeof value === 'string' ? restore(value) : value)));
  };
  const latest = (await readdir(apiFolder(buildDir, 'reply')))
    .filter((name) => name.startsWith('index-'))
    .sort()
    .at(-1);
  const { objects } = await read(indexSchema, latest);
  const fileOf = (wanted: string) => objects.find(({ kind }) => kind === wanted)?.jsonFile;
  const [{ configurations }, { inputs }, commands] = await Promise.all([
    read(codeModelSchema, fileOf('codemodel')),
    read(filesSchema, fileOf('cmakeFiles')),
    // A project that compiles nothing has no such file.
    read(commandsSchema, path.join(buildDir, 'compile_commands.json')).catch(() => []),
  ]);
  const targets = await Promise.all(
    (configurations[0]?.targets ?? []).map(({ jsonFile }) => read(targetSchema, jsonFile)),
  );
  for (const { sources, artifacts } of targets) {
    for (const source of sources) source.path = path.resolve(folder, source.path);
    for (const artifact of artifacts) artifact.path = path.resolve(buildDir, artifact.path);
  }
  return {
    targets,
    inputs: [...new Set(inputs.filter(({ isCMake }) => !isCMake).map((input) => path.resolve(folder, input.path)))],
    relocatable: commands
      .filter(({ command }) => / (-dc|-rdc=true) /.test(command))
      .map(({ file }) => path.resolve(file)),
  };
}

/** `restore` turns the paths that CMake was given into the user's own. */
export function readCodeModel(buildDir: string, folder: string, restore: (text: string) => string): Promise<CodeModel> {
  return readReplies(buildDir, folder, restore).catch(() => {
    throw new UserError('cmake-reply', t`CMake's description of the project is damaged or missing.`, {
      file: apiFolder(buildDir, 'reply'),
      fix: t`Check that the disk has room, and rebuild.`,
    });
  });
}
