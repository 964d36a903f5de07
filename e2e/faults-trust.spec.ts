import fs from 'node:fs';
import { z } from 'zod';
import { requests, type RequestName } from '../protocol/contract';
import { ask, processesOf, replyTo } from './fault-helpers';
import { expect, test, type Sandbox } from './fixture';

test.skip(process.platform !== 'linux', 'Processes are found through /proc');

type Schema = z.core.JSONSchema.JSONSchema;

/** Values of the schema's shape that between them take every choice. `texts` has the texts for each key. */
function examplesOf(schema: Schema, texts: Record<string, string[]>, key = ''): unknown[] {
  const of = (part: unknown, name = key) => examplesOf(part as Schema, texts, name);
  const across = (lists: unknown[][]) =>
    Array.from({ length: Math.max(1, ...lists.map(({ length }) => length)) }, (_, row) =>
      lists.map((list) => list[row % list.length]),
    );
  if (schema.const !== undefined) return [schema.const];
  if (schema.enum) return schema.enum;
  if (schema.anyOf ?? schema.oneOf) return (schema.anyOf ?? schema.oneOf ?? []).flatMap((one) => of(one));
  if (Array.isArray(schema.type)) return schema.type.flatMap((type) => of({ ...schema, type }));
  if (schema.prefixItems) return across(schema.prefixItems.map((item) => of(item)));
  if (schema.type === 'array') return [Array(schema.minItems ?? 0).fill(schema.minItems && of(schema.items)[0])];
  if (schema.type === 'object') {
    const entries = Object.entries(schema.properties ?? {});
    const rows = across(entries.map(([name, part]) => of(part, name)));
    const whole = rows.map((row) => Object.fromEntries(entries.map(([name], at) => [name, row[at]])));
    const required = (value: object) => Object.entries(value).filter(([name]) => schema.required?.includes(name));
    return [
      ...whole,
      ...(entries.length > (schema.required?.length ?? 0) ? whole.map(required).map(Object.fromEntries) : []),
    ];
  }
  if (schema.type === 'string') return texts[key] ?? ['a'];
  if (schema.type === 'boolean') return [true, false];
  if (schema.type === 'null') return [null];
  return schema.type
    ? [Math.max(schema.minimum ?? 1, 1)]
    : [key === 'data' || key === 'bytes' ? new Uint8Array(1) : undefined];
}

/** These grant trust or end the window. */
const LEFT_OUT: RequestName[] = ['workspace.setTrust', 'window.quit', 'window.answerClose'];
/** These start the bundled ripgrep, which reads no configuration. */
const SEARCHES: RequestName[] = ['search.text', 'search.files'];

const TOOLS = 'nvcc g++ c++ clang++ clangd cmake git gdb python3 octave ssh micromamba conda nvidia-smi'.split(' ');

/** Every tool is a stand-in that leaves a mark, and the folder asks in every way it can to have one run. */
function writeTraps(sandbox: Sandbox): void {
  const trap = `#!/bin/sh\n: > '${sandbox.root}/ran'\n`;
  const command = `: > '${sandbox.root}/ran'`;
  sandbox.write({
    'main.cu': '__global__ void a() {}\nint main() { a<<<1, 1>>>(); }\n',
    'warpbench.json': JSON.stringify({ build: { before: [command] }, launches: { a: { block: [1], grid: [1] } } }),
    'other/CMakeLists.txt': `execute_process(COMMAND /bin/sh -c "${command}")\n`,
    'other/main.cu': 'int main() {}\n',
    'a.vcxproj': `<Project><Target Name="Build"><Exec Command="${command}" /></Target></Project>`,
    '.git/config': `[core]\nfsmonitor = ./git\n`,
    '.ripgreprc': '--pre=./git\n',
  });
  for (const file of TOOLS.flatMap((tool) => [tool, `../tools/${tool}`])) {
    sandbox.write({ [file]: trap });
    fs.chmodSync(sandbox.path(file), 0o755);
  }
}

test('no request of the contract starts a program for an untrusted folder', async ({ sandbox }) => {
  test.slow();
  writeTraps(sandbox);
  const env = { PATH: `${sandbox.root}/tools:.`, RIPGREP_CONFIG_PATH: '.ripgreprc' };
  const app = await sandbox.launch([sandbox.path('main.cu')], env);
  await expect(app.button('clangd off')).toBeVisible();
  const pid = await app.electron.evaluate(({ dialog, shell }) => {
    dialog.showOpenDialog = async () => ({ canceled: true, filePaths: [] });
    dialog.showSaveDialog = async () => ({ canceled: true, filePath: '' });
    // The desktop's own programs.
    shell.showItemInFolder = () => {};
    shell.trashItem = async () => {};
    return process.pid;
  });
  /** The children that are alive, and the page faults of those that have ended, of which even the shortest has some. */
  const children = () => ({
    alive: processesOf(sandbox).filter((found) => found.pid !== pid && !/--type=|crashpad|\/rg /.test(found.command)),
    ended: fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')[8],
  });

  const sources = ['main.cu', 'other/main.cu'].map((name) => sandbox.path(name));
  const texts = {
    ...Object.fromEntries(['path', 'activeFile', 'source'].map((key) => [key, sources])),
    file: [...sources, sandbox.path('a.vcxproj')],
    folder: [sandbox.folder, sandbox.path('other')],
    device: ['cpu', 'gpu', 'auto', 'stand-in'],
    host: ['stand-in'],
    configuration: ['Release'],
    encoding: ['utf-8'],
    architecture: ['sm_80'],
    arch: ['sm_80'],
    template: ['julia'],
  };
  const names = (Object.keys(requests) as RequestName[]).filter((name) => !LEFT_OUT.includes(name));
  const refused = new Set<string>();
  const before = children();
  expect(before.alive).toEqual([]);
  for (const name of [...names.filter((one) => !SEARCHES.includes(one)), ...SEARCHES]) {
    const { params } = requests[name];
    const shape = z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' });
    const examples = examplesOf(shape, texts).filter((example) => params.safeParse(example).success);
    expect.soft(examples.length, `valid parameters for ${name}: add to "texts"`).toBeGreaterThan(0);
    for (const example of examples) {
      const reply = await replyTo(app, name, example);
      if (!reply.ok && reply.failure.code === 'untrusted') refused.add(name);
    }
    if (name.startsWith('files.') || name.endsWith('File') || name === 'properties.edit') writeTraps(sandbox);
    if (!SEARCHES.includes(name)) expect(children(), name).toEqual(before);
  }
  expect(children().alive).toEqual([]);
  expect(fs.existsSync(sandbox.path('../ran'))).toBe(false);
  expect([...refused]).toEqual(expect.arrayContaining(['build.start', 'lab.frame', 'cmake.targets', 'remote.check']));

  await test.step('once it is trusted, the same watch sees what runs', async () => {
    const untrusted = children();
    await ask(app, 'workspace.setTrust', { trusted: true });
    await ask(app, 'build.start', { configuration: 'Release', device: 'cpu', run: false, rebuild: false });
    expect(children()).not.toEqual(untrusted);
    expect(fs.existsSync(sandbox.path('../ran'))).toBe(true);
  });
});
