import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { withFarMachine } from '../../../testing/far-commands';
import { writeNvidiaSmi } from '../../../testing/machine';
import { TestProject } from '../../../testing/project';
import { type FarMachine, hasSshd, inTerminal } from '../../../testing/ssh';
import { hasProgram } from '../../../testing/tools';
import { connect } from './connection';
import { runOn, spawnOn } from './run-on';

describe.skipIf(!hasSshd)('connecting over a real sshd that sees none of our files', () => {
  let far: FarMachine;
  const { cli, useFarSettings, untilNothingRuns } = withFarMachine((started) => (far = started));

  it('runs more at once than sshd allows sessions, and tells a status from a signal', async () => {
    useFarSettings();
    const { shell } = await connect('box');
    const sh = (script: string) => ({ program: 'sh', args: ['-c', script], workingDirectory: '/', environment: {} });
    const numbers = [...Array(11).keys()];
    const tools = await Promise.all(numbers.map((number) => runOn(shell, sh(`yes ${number % 10} | head -c 50000`))));
    expect(tools.map(({ log }) => log)).toEqual(numbers.map((number) => `${number % 10}\n`.repeat(25_000)));
    const children = [];
    for (const number of numbers) {
      const child = spawnOn(shell, sh(`echo; cat; ${number % 2 ? 'exit 139' : 'kill -s SEGV $$'}`));
      child.errors.resume();
      await once(child.output, 'data');
      children.push(child);
    }
    expect(await Promise.all(children.map(({ input, ended }) => (input.end(), ended)))).toEqual(
      numbers.map((number) => (number % 2 ? { status: 139 } : { status: 0, signal: 'SIGSEGV' })),
    );
    await shell.close();
    await untilNothingRuns();
  });

  it.for([
    ['unknown', 'remote-key-unknown'],
    ['changed', 'remote-key-changed'],
    ['stranger', 'remote-password'],
    ['gone', 'remote-unreachable'],
    ['bxo', 'usage'],
    ['-oProxyCommand=id', 'usage'],
  ])('explains why %s cannot be used', async ([host, code]) => {
    const { stdout } = await cli(new TestProject({ 'main.c': '' }), ['build', '.', `--device=${host}`, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, diagnostics: [{ code }] });
  });

  it.skipIf(!hasProgram('script'))('lets ssh ask about a new key on a terminal, and then needs none', async () => {
    const running = far.startCli('/', ['remote', 'check', 'unknown'], inTerminal);
    await running.printed('Are you sure you want to continue connecting');
    running.child.stdin.write('yes\r');
    expect(await running.ended).toMatchObject({ status: 0, output: expect.stringContaining('unknown is ready.') });
    expect((await far.startCli('/', ['remote', 'disconnect', 'unknown']).ended).output).toContain('Closed');
  });

  it('goes through a jump host, obeys its settings, and cleans only its own folder', async () => {
    const project = new TestProject();
    writeNvidiaSmi(far.path('module'), { name: 'Far GPU', capability: '9.0', driver: '580.1', cuda: '13.0' });
    const check = async (settings: object) => {
      far.configure({ behind: settings });
      return JSON.parse((await cli(project, ['remote', 'check', 'behind', '--json'])).stdout) as unknown;
    };
    far.write({ 'taken/warpbench-remote/theirs.txt': '', 'scratch/theirs.txt': '' });
    expect(await check({ setup: 'false' })).toMatchObject({ diagnostics: [{ code: 'remote-setup' }] });
    expect(await check({ folder: '/mnt/taken' })).toMatchObject({ diagnostics: [{ code: 'remote-folder' }] });
    expect(await check({ folder: '/mnt/scratch', setup: 'echo loading; PATH=/mnt/module:$PATH' })).toMatchObject({
      gpus: ['Far GPU (sm_90)'],
      folder: expect.stringContaining('/mnt/scratch/warpbench-remote/'),
    });
    expect((await cli(project, ['remote', 'clean', 'behind'])).status).toBe(0);
    expect(fs.readdirSync(far.path('scratch'))).toEqual(['theirs.txt']);
  });
});
