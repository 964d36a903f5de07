import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SHOW, withFarMachine } from '../../../testing/far-commands';
import { TestProject } from '../../../testing/project';
import { type FarMachine, hasSshd, inTerminal } from '../../../testing/ssh';
import { hasProgram } from '../../../testing/tools';
import { findProgram, searchPath } from '../../toolchain/environment';

const WAITS =
  '#include <stdio.h>\n#include <unistd.h>\nint main() { puts("waiting"); fflush(stdout); fork(); pause(); }';

describe.skipIf(!hasSshd)('running over a real sshd that sees none of our files', () => {
  let far: FarMachine;
  const { cli, run, untilNothingRuns } = withFarMachine((started) => (far = started));

  it('runs a kernel and brings its frame back, from a machine that has nothing but ssh', async () => {
    const project = new TestProject({ 'main.cu': SHOW, 'tint.h': '#define RED 200' });
    fs.mkdirSync(project.path('../bin'));
    fs.symlinkSync(findProgram(['ssh'], searchPath(process.env)) ?? '', project.path('../bin/ssh'));
    const env = { PATH: project.path('../bin'), CUDA_PATH: '', WARPBENCH_CONFIG: project.path('../settings') };
    far.configure({}, env.WARPBENCH_CONFIG);
    project.write({ '../settings/toolchain.json': { nvcc: null } });
    const result = await cli(project, ['run', '.', '--device', 'box', '--frames', 'frames'], { env });
    expect(result).toMatchObject({ status: 0, stdout: `${project.path('main.cu')}\n` });
    expect(result.stderr).toContain('Running on box: CPU');
    expect(project.frame().at(5, 0).slice(0, 3)).toEqual([200, 5, 0]);
    await untilNothingRuns();
  });

  it('passes on arguments, input, both outputs and the way the program ended', async () => {
    const project = new TestProject({
      'main.c': `#include <stdio.h>
        int main(int count, char **words) {
          if (count == 1) return *(volatile int *)0;
          for (int letter; (letter = getchar()) != EOF;) putchar(letter);
          for (int index = 1; index < count; index++) fprintf(stderr, "[%s]", words[index]);
          return 7;
        }`,
    });
    const [words, input] = [['$HOME; `id`', "it's", '', '!x\ny'], 'ünï\r\n\0'.repeat(1_500_000)];
    const { status, stdout, stderr } = await run(project, ['--', ...words], input);
    expect([status, stdout === input]).toEqual([7, true]);
    expect(stderr).toContain(words.map((word) => `[${word}]`).join(''));
    expect(await run(project)).toMatchObject({ status: 139, stderr: expect.stringContaining('crashed (SIGSEGV)') });
  });

  it('sends the files that a program names and no others, and never overwrites newer work', async () => {
    const project = new TestProject({
      'main.c': `#include <stdio.h>
        static void append(const char *to, const char *from) {
          char text[9] = "";
          fgets(text, 9, fopen(from, "r"));
          fputs(text, fopen(to, "a"));
        }
        int main(int count, char **words) {
          char name[] = "xnnamed.txt";
          name[0] = 'u';
          append("out/log.txt", "../data/in.txt");
          append("edited.txt", words[1]);
          append(name, words[1]);
          append("new.txt", words[1]);
          puts("Private"), fflush(stdout), getchar();
        }`,
      '../data/in.txt': 'in',
      'given.txt': 'given',
      'out/log.txt': 'old ',
      'edited.txt': '',
      'unnamed.txt': 'mine',
      'Private/diary.txt': 'secret',
    });
    const running = far.startCli(project.folder, [
      'run',
      '.',
      '--device',
      'box:cpu',
      '--set',
      'remote.files=../data/*',
      '--',
      'given.txt',
    ]);
    await running.printed('Private');
    project.write({ 'edited.txt': 'newer' });
    running.child.stdin.end('\n');
    expect(await running.ended).toMatchObject({
      status: 0,
      output: expect.stringContaining('saved as edited.box.txt'),
    });
    const names = ['out/log.txt', 'new.txt', 'edited.txt', 'edited.box.txt', 'unnamed.txt', 'unnamed.box.txt'];
    expect(names.map((name) => project.read(name))).toEqual(['old in', 'given', 'newer', 'given', 'mine', 'given']);
    expect(far.copyOf(project.path('Private/diary.txt'))).toBe('');
  });

  it.skipIf(!hasProgram('script'))('gives a program a terminal, through which Ctrl+C reaches it', async () => {
    const project = new TestProject({
      'main.c':
        '#include <stdio.h>\nint main() { puts("Number?"); for (int n; scanf("%d", &n);) printf("=%d\\n", n * n); }',
    });
    const running = far.startCli(project.folder, ['run', '.', '--device', 'box:cpu'], inTerminal);
    await running.printed('Number?');
    running.child.stdin.write('12\r');
    await running.printed('=144');
    running.child.stdin.write('\x03');
    expect((await running.ended).status).toBe(130);
    await untilNothingRuns();
  });

  it.for(['SIGTERM', 'SIGKILL', 'a dropped connection'] as const)(
    'ends the program and its children after %s',
    async (cause) => {
      const project = new TestProject({ 'main.c': WAITS });
      const running = far.startCli(project.folder, ['run', '.', '--device', 'box:cpu']);
      await running.printed('waiting');
      expect(far.processes().some((line) => line.includes('/bin/main'))).toBe(true);
      if (cause === 'a dropped connection') far.dropConnections();
      else running.child.kill(cause);
      const { status, output } = await running.ended;
      expect(status).toBe({ SIGTERM: 143, SIGKILL: null, 'a dropped connection': 255 }[cause]);
      expect(output.includes('The connection to box was lost')).toBe(status === 255);
      await untilNothingRuns();
    },
  );

  it.for(['cpu', 'box:cpu'])('passes a signal on once to a program on %s', async (device) => {
    const project = new TestProject({
      'main.c': `#include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        volatile int count;
        void note(int number) { count++, write(1, "heard", 5); }
        int main() { signal(SIGTERM, note), write(1, "waiting", 7), getchar(), usleep(300000); return count; }`,
    });
    const running = far.startCli(project.folder, ['run', '.', '--device', device]);
    await running.printed('waiting');
    running.child.kill('SIGTERM');
    await running.printed('heard');
    running.child.stdin.end('\n');
    expect((await running.ended).status).toBe(1);
  });

  it('ends though a daemon holds its output, and brings back the files whose names it can read', async () => {
    const script = String.raw`mkfifo /mnt/hold; setsid cat /mnt/hold & : >$(printf '\\326\\320'); echo ok >ok.txt; sleep 1`;
    const project = new TestProject({ 'main.c': `#include <stdlib.h>\nint main() { return system("${script}"); }` });
    const { status, stderr } = await run(project);
    await fs.promises.writeFile(far.path('hold'), '');
    expect([status, project.read('ok.txt')]).toEqual([0, 'ok\n']);
    expect(stderr).toContain('its name is not UTF-8');
    expect(stderr).not.toContain('Terminated');
    await untilNothingRuns();
  });

  it('carries large files both ways, and a folder that was a file', async () => {
    const content = Buffer.alloc(3_000_001, 'abcdefg');
    const main = '#include <stdlib.h>\nint main(int n, char **words) { return system("cat 大*.bin > copy.bin"); }';
    const project = new TestProject({ 'main.c': main, '大 1.bin': content });
    expect((await run(project, ['--', '大 1.bin'])).status).toBe(0);
    expect(fs.readFileSync(project.path('copy.bin')).equals(content)).toBe(true);
    fs.rmSync(project.path('copy.bin'));
    project.write({
      'copy.bin/inner': 'x',
      'main.c': '#include <stdio.h>\nint main() { return getc(fopen("copy.bin/inner", "r")); }',
    });
    expect((await run(project)).status).toBe('x'.charCodeAt(0));
  });
});
