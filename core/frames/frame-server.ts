import type { Socket } from 'node:net';
import type { Frame } from '../../protocol/frame';
import type { ProgramInput } from '../../protocol/running';
import { listenPrivately } from '../process/private-socket';
import { encodeInput, encodeReceipt, readFrames, type ReadOptions, type Receipt } from './wire';

export interface FrameServer {
  /** For the program's `FRAMES_VARIABLE`. */
  address: string;
  send(input: ProgramInput): void;
  close(): Promise<void>;
}

/** Input that a program is not reading is dropped beyond this. */
const MAX_UNREAD_BYTES = 64 * 1024;

/** A program waits for each frame's receipt, so it can never run ahead of `onFrame` and fill memory. */
export async function serveFrames(
  onFrame: (frame: Frame) => Promise<Receipt>,
  onError: (error: unknown) => void,
  options?: ReadOptions,
): Promise<FrameServer> {
  let latest: Socket | undefined;
  const listener = await listenPrivately(async (socket) => {
    try {
      for await (const frame of readFrames(socket, options)) {
        latest = socket;
        socket.write(encodeReceipt(await onFrame(frame)));
      }
    } catch (error) {
      onError(error);
    }
  });
  return {
    address: listener.address,
    send(input) {
      if (latest?.writable && latest.writableLength < MAX_UNREAD_BYTES) latest.write(encodeInput(input));
    },
    close: () => listener.close(),
  };
}
