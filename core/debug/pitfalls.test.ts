/** What plain gdb would show wrongly, or do to the program, on the CPU device. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Debugged, MarkedSource } from '../../testing/debugged';
import { hasProgram } from '../../testing/tools';
import { Gdb } from './gdb';

const { file, at, markOf } = new MarkedSource('pitfalls.cu');

async function open(): Promise<Debugged> {
  const program = await Debugged.open(file, 'cpu');
  onTestFinished(() => program.close());
  return program;
}

describe.skipIf(!hasProgram('gdb'))('the debugger', () => {
  test('shows no value that is left over, in bits, or of another function', async () => {
    const program = await open();
    const { session } = program;
    await program.start(
      at('index', { condition: 'threadIdx.x == 2' }),
      at('lambda', { condition: 'threadIdx.x == 2' }),
    );
    expect(await session.locals(0)).toContainEqual({ name: 'i', value: '<not set yet>', type: '' });
    expect([await program.valueOf('i + 1'), await program.valueOf('point')]).toEqual([
      '<not set yet>',
      '{x = 3, y = 4}',
    ]);
    const { frames } = await program.stopAfter(() => session.continue());
    expect(frames.map(({ name }) => name)).toEqual(['lambda', 'fill']);
    const caller = frames[1]?.level ?? 0;
    expect(await session.evaluate(caller, 'small')).toMatchObject({ value: '1.5' });
    expect(await session.evaluate(caller, 'i', at('index').line)).toMatchObject({ value: '2' });
    expect(await session.evaluate(caller, 'i', at('host').line)).toMatchObject({ failed: true });
  });

  test('lets no condition or watch change the program, or use up memory', async () => {
    const program = await open();
    const stop = await program.start(at('unused'), at('host', { condition: 'i = 1' }), at('after'));
    expect(markOf(stop)).toBe('after');
    expect(program.problems).toEqual({ 0: expect.stringMatching(/no code/), 1: expect.stringMatching(/==/) });
    const refused = await program.stopAfter((session) => session.continue(at('unused')));
    expect([markOf(refused), refused.message]).toEqual(['after', expect.stringMatching(/no code/)]);
    expect(await program.valueOf('i++')).toMatch(/must not change/);
    expect(await program.valueOf('*data@1000000000')).toMatch(/at most 16 MiB/);
    expect(await program.valueOf('i')).toBe('7');
    await program.stopAfter((session) => session.assign(0, 'data[1]', 'i * 2'));
    expect(await program.valueOf('data[1]')).toBe('14');
  });

  test("steps into a loop without a visit to each of the runtime's functions", async () => {
    const program = await open();
    await program.start(at('loop'));
    const send = vi.spyOn(Gdb.prototype, 'send');
    onTestFinished(() => send.mockRestore());
    const { frames } = await program.stopAfter((session) => session.step('into'));
    expect(frames[0]?.line).toBe(at('loop').line + 1);
    expect(send.mock.calls.flat().filter((command) => command.startsWith('-exec'))).toEqual(['-exec-step']);
  });

  test('goes to no thread that cannot come', async () => {
    const program = await open();
    await program.start(at('store', { only: { block: [1, 0, 0], thread: [2, 0, 0] } }));
    const goTo = (block: number, thread: number) =>
      program.session.focus({ block: [block, 0, 0], thread: [thread, 0, 0] });
    await expect(goTo(1, 4)).rejects.toThrow('2 x 1 x 1 blocks of 4 x 1 x 1 threads');
    await expect(goTo(0, 3)).rejects.toThrow('already ended');
    const stop = await program.stopAfter(() => goTo(1, 0));
    expect([markOf(stop), stop.message]).toEqual(['after', expect.stringMatching(/launch ended/)]);
  });

  test('steps out of one call of a deep recursion, and names an overflow', async () => {
    const program = await open();
    await program.start(at('bottom'));
    await program.stopAfter((session) => session.step('out'));
    expect(await program.valueOf('n')).toBe('1');
    const stop = await program.stopAfter((session) => session.continue());
    expect([markOf(stop), stop.message]).toEqual(['endless', expect.stringMatching(/recursion/)]);
  });

  test.for(['delete', 'disable'])(
    "keeps to the user's breakpoints after the console's %s, and ends at its kill",
    async (command) => {
      const program = await open();
      const { session } = program;
      await program.start(at('host'), at('store', { condition: 'blockIdx.x == 1' }));
      await session.console(0, command);
      await expect(session.console(0, 'up')).rejects.toThrow('Call Stack');
      expect((await program.stopAfter(() => session.console(0, 'c'))).focus?.block).toEqual([1, 0, 0]);
      expect(await program.after(() => session.console(0, 'kill'))).toEqual({ phase: 'ended' });
    },
  );
});
