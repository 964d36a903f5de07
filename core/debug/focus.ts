/** The CUDA thread whose variables are shown. */
import type { Coordinates, CudaThread } from '../../protocol/debug';
import { t } from '../../protocol/i18n';
import { UserError } from '../user-error';
import { refusal, type Gdb } from './gdb';

async function readCoordinates(gdb: Gdb, name: string): Promise<Coordinates | undefined> {
  const numbers = (await gdb.evaluate(name).catch(refusal)).match(/(?<=\b[xyz] = )\d+/g);
  return numbers?.length === 3 ? (numbers.map(Number) as Coordinates) : undefined;
}

/** Asked in the selected frame. */
export async function readFocus(gdb: Gdb): Promise<CudaThread | undefined> {
  const [block, thread] = [await readCoordinates(gdb, 'blockIdx'), await readCoordinates(gdb, 'threadIdx')];
  return block && thread && { block, thread };
}

export async function focusOnGpu(gdb: Gdb, { block, thread }: CudaThread): Promise<void> {
  await gdb.type(`cuda block (${block.join()}) thread (${thread.join()})`).catch((error: unknown) => {
    refusal(error);
    throw new UserError('no-such-thread', t`That thread is not on the GPU now: it has ended, or has not begun.`, {
      fix: t`Use Stop in Block and Thread to wait for it.`,
    });
  });
}

/** For the CPU device, where looking for a thread that cannot come would use up the launch. */
export async function requireStillToRun(gdb: Gdb, { block, thread }: CudaThread, now?: CudaThread): Promise<void> {
  const [grid, size] = [await readCoordinates(gdb, 'gridDim'), await readCoordinates(gdb, 'blockDim')];
  if (!now || !grid || !size) throw new UserError('no-such-thread', t`The program is not paused in a kernel.`);
  const isWithin = (place: Coordinates, extent: Coordinates) => place.every((own, axis) => own < (extent[axis] ?? 0));
  if (!isWithin(block, grid) || !isWithin(thread, size))
    throw new UserError(
      'no-such-thread',
      t`This launch has ${grid.join(' x ')} blocks of ${size.join(' x ')} threads, and they are numbered from 0.`,
    );
  const rank = ([x, y, z]: Coordinates) => x + grid[0] * (y + grid[1] * z);
  if (rank(block) < rank(now.block))
    throw new UserError('no-such-thread', t`That block has already ended.`, {
      fix: t`Use Stop in Block and Thread, and restart debugging.`,
    });
}
