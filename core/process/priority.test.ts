import { existsSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, test } from 'vitest';
import { run, TestProject } from '../../testing/project';
import { installedPath } from '../paths';

test.runIf(existsSync('/proc/self/autogroup'))(
  "a build's low priority holds for the sessions of its tools",
  async () => {
    const project = new TestProject({
      'warpbench.json': { version: 1, build: { after: ['sh wait.sh'] } },
      'wait.sh':
        'for try in $(seq 100); do grep "nice [1-9]" /proc/self/autogroup > group.txt && break; sleep 0.1; done',
      'main.c': 'int main(void) { return 0; }',
    });
    const words = [process.execPath, installedPath('dist', 'cli.cjs'), 'build', project.folder, '--device', 'cpu'];
    expect(await run('nice', ['-n', String(7 - getPriority()), ...words])).toMatchObject({ status: 0 });
    expect(project.read('group.txt')).toMatch(/ nice 7\n$/);
  },
);
