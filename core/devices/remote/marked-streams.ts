/** Finds our marks in what a shell prints. */
import { Transform, type Readable } from 'node:stream';
import { GREETING } from './session-scripts';

const GREETING_LINE = `\n${GREETING}\n`;
const MAX_BANNER_BYTES = 2048;

/** Drops what login scripts print. `banner` gives the end of that. */
export function afterGreeting(stream: Readable): { rest: Readable; greeted: Promise<void>; banner: () => string } {
  let resolve = () => {};
  const greeted = new Promise<void>((onGreeting) => (resolve = onGreeting));
  let banner: Buffer | undefined = Buffer.of();
  const rest = new Transform({
    transform(chunk: Buffer, _, done) {
      if (!banner) return done(null, chunk);
      const seen = Buffer.concat([banner.subarray(-MAX_BANNER_BYTES), chunk]);
      const start = seen.indexOf(GREETING_LINE);
      banner = start < 0 ? seen : undefined;
      if (start < 0) return done();
      resolve();
      done(null, seen.subarray(start + GREETING_LINE.length));
    },
  });
  stream.on('error', () => rest.end()).pipe(rest);
  return { rest, greeted, banner: () => String(banner ?? '') };
}

/** Returns the function that takes a stream's chunks. */
export function splitAt(mark: string, onPart: (part: Buffer) => void): (chunk: Buffer) => void {
  let [searched, tail]: [Buffer[], Buffer] = [[], Buffer.of()];
  return (chunk) => {
    tail = Buffer.concat([tail, chunk]);
    for (let end; (end = tail.indexOf(mark)) >= 0;) {
      const part = Buffer.concat([...searched, tail.subarray(0, end)]);
      [searched, tail] = [[], tail.subarray(end + mark.length)];
      onPart(part);
    }
    searched.push(tail.subarray(0, -mark.length));
    tail = tail.subarray(-mark.length);
  };
}
