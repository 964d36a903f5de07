import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { makeScratchFolder } from '../scratch';

export interface PrivateSocket {
  address: string;
  /** Lets connections finish with what was already sent, then removes the socket. */
  close(): Promise<void>;
}

/** A socket's path is limited to about 100 bytes. */
const MAX_FOLDER_BYTES = 60;
/** A child that outlives its program may keep a connection open for ever. */
const CLOSE_TIMEOUT_MS = 2000;

/** A Unix socket in a folder that only this user can enter, or a named pipe with a name that nobody can guess. */
export async function listenPrivately(serve: (socket: Socket) => Promise<void>): Promise<PrivateSocket> {
  const root = Buffer.byteLength(tmpdir()) > MAX_FOLDER_BYTES ? '/tmp' : tmpdir();
  const folder = process.platform === 'win32' ? undefined : await makeScratchFolder(root);
  const address = folder ? path.join(folder, 'socket') : `\\\\.\\pipe\\warpbench-${randomUUID()}`;
  const open = new Map<Socket, Promise<unknown>>();
  const server = createServer((socket) => {
    // The other end may be killed at any moment.
    socket.on('error', () => {});
    const served = serve(socket).catch(() => {});
    open.set(
      socket,
      served.then(() => open.delete(socket.destroy())),
    );
  });
  await once(server.listen(address), 'listening');
  return {
    address,
    async close() {
      await setImmediate();
      server.close();
      await Promise.race([Promise.all(open.values()), setTimeout(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
      for (const socket of open.keys()) socket.destroy();
      if (folder) await rm(folder, { recursive: true, force: true });
    },
  };
}
