/** The files of one run on a host: those that the program may read go there, and those that it writes come back. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import type { RemoteRun, RunCommand } from '../../../protocol/build';
import { plural, t } from '../../../protocol/i18n';
import { stampOf } from '../../fingerprint';
import { isInside } from '../../paths';
import { UserError } from '../../user-error';
import type { Connection } from './connection';
import { bytesOf, filesNamedBy, fits, NAMED_FILES, someOf } from './data-files';
import { send } from './mirror';
import { PathMap } from './path-map';
import { makeFolders } from './remote-files';
import type { Attachment } from './stand-in';
import { bringBack, listBelow, type Listing } from './written-files';

/** Less than this is sent before a message could be read. */
const NOTICEABLE_BYTES = 4_000_000;

const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6)} MB`;

export class RunFolder {
  /** Also knows the data outside the project, which the program finds by relative paths. */
  private readonly map: PathMap;
  private readonly inTurn = pLimit(1);
  /** Where the program's own files are looked for. */
  private readonly watched: string[];
  private listing?: Listing;

  private constructor(
    private readonly connection: Connection,
    private readonly run: RunCommand,
    private readonly remote: RemoteRun,
    private readonly named: string[],
  ) {
    const { paths, projectFolder } = remote;
    const known = new PathMap(paths);
    this.map = new PathMap({
      ...paths,
      local: [...paths.local, ...[...named, ...remote.data.others].filter((file) => !known.isLocal(file))],
    });
    const folders = [projectFolder, run.workingDirectory, ...named.filter((file) => !stampOf(file))];
    this.watched = [...new Set(folders)].filter(
      (folder, _, all) => this.map.isLocal(folder) && !all.some((other) => other !== folder && isInside(other, folder)),
    );
  }

  /** An argument that is an absolute path outside the project means the host's own file. */
  static async open(connection: Connection, run: RunCommand, remote: RemoteRun): Promise<RunFolder> {
    const words = run.args.flatMap((argument) => [argument, argument.slice(argument.indexOf('=') + 1)]);
    const usable = words.filter((word) => !path.isAbsolute(word) || isInside(remote.projectFolder, word));
    const named = await filesNamedBy(usable, run.workingDirectory, () => true);
    return new RunFolder(connection, run, remote, [...new Set([...remote.data.named, ...named])]);
  }

  /** Only the first call does anything. */
  fill({ signal, say }: Attachment): Promise<void> {
    return this.inTurn(async () => {
      if (this.listing) return;
      const { connection, map, named, remote } = this;
      if (!fits(named, NAMED_FILES)) {
        const message = t`The program names ${plural(named.length, '# file', '# files')} of ${megabytes(bytesOf(named))}, which is more than is sent unasked.`;
        throw new UserError('remote-data', message, {
          fix: t`List them in "remote.files" to send them anyway, or keep them on ${remote.host} and use their full path there.`,
        });
      }
      if (remote.data.note) say(remote.data.note);
      const files = [...named, ...remote.data.others];
      const folders = [this.run.workingDirectory, ...files].filter(
        (file) => !stampOf(file) && existsSync(file) && map.isLocal(file),
      );
      const onSending = (changed: string[]) =>
        bytesOf(changed) > NOTICEABLE_BYTES &&
        say(
          t`Sending ${plural(changed.length, '# file', '# files')} (${megabytes(bytesOf(changed))}) to ${remote.host}.`,
        );
      const { shell } = connection;
      this.listing = await send(connection, map, { files, signal, onSending }, async () => {
        const made = makeFolders(
          shell,
          folders.map((folder) => map.toRemote(folder)),
        );
        return (await Promise.all([made, listBelow(shell, map, this.watched)]))[1];
      });
    });
  }

  bringBack({ say }: Attachment, signal?: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      const { connection, map, listing: before = new Map(), remote } = this;
      this.listing = await listBelow(connection.shell, map, this.watched);
      const { written, beside, left, misnamed } = await bringBack(connection, map, before, this.listing, signal);
      const shown = (file: string) => path.relative(remote.projectFolder, file);
      if (written.length > 0)
        say(
          t`Brought back ${plural(written.length, '# file', '# files')} from ${remote.host}: ${someOf(written.map(shown))}`,
        );
      for (const [wanted, saved] of beside)
        say(
          t`Your ${shown(wanted)} is not the one that the program had, so the program's is saved as ${shown(saved)}.`,
        );
      for (const file of misnamed) say(t`Not brought back, since its name is not UTF-8: ${remote.host}:${file}`);
      for (const file of left) say(t`Too large to bring back: ${remote.host}:${file}`);
    });
  }
}
