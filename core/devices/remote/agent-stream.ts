import { Duplex } from 'node:stream';
import type { Field } from '../../lab/messages';

/** As much may be on its way in each direction. */
const WINDOW_BYTES = 4 << 20;
/** The agent takes a message as a sign of life only once all of it has come, so none may take long on a slow link. */
export const PART_BYTES = 256 << 10;

/** A pipe, terminal or socket on the agent's machine. */
export class AgentStream extends Duplex {
  private unacknowledgedBytes = 0;
  private unreadBytes = 0;
  private resumeWriting?: () => void;

  constructor(
    private readonly name: string,
    private readonly send: (...fields: Field[]) => void,
  ) {
    super();
    // Whoever uses it hears of a lost connection from the process or the agent.
    this.on('error', () => {});
  }

  receive(bytes: Buffer): void {
    this.unreadBytes += bytes.length;
    if (this.push(bytes)) this._read();
  }

  acknowledge(bytes: number): void {
    this.unacknowledgedBytes -= bytes;
    if (this.unacknowledgedBytes >= WINDOW_BYTES) return;
    const resume = this.resumeWriting;
    this.resumeWriting = undefined;
    resume?.();
  }

  override _read(): void {
    if (this.unreadBytes > 0) this.send('took', this.name, this.unreadBytes);
    this.unreadBytes = 0;
  }

  override _write(bytes: Buffer, _encoding: unknown, done: () => void): void {
    for (let start = 0; start < bytes.length; start += PART_BYTES)
      this.send('data', this.name, bytes.subarray(start, start + PART_BYTES));
    this.resumeWriting = done;
    this.acknowledge(-bytes.length);
  }

  override _final(done: () => void): void {
    this.send('end', this.name);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.send('drop', this.name);
    done(error);
  }
}
