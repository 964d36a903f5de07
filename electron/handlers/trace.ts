import type { Site } from '../../core/run/site';
import { tracer, type TraceOptions } from '../../core/trace/tracer';
import { UserError } from '../../core/user-error';
import type { Selection } from '../../protocol/project';
import type { Handlers } from '../../protocol/request';
import type { traceRequests } from '../../protocol/trace';
import type { RunContext } from '../running/runner';
import { HeldTrace } from '../trace/held-trace';
import { lendSite } from '../trace/lent-site';

export function traceHandlers({ workspace, projects, runner }: RunContext): Handlers<typeof traceRequests> {
  let latest: { id: number; held: HeldTrace; selection: Selection; target: string } | undefined;
  let lastId = 0;
  workspace.own(() => latest?.held.release());

  function current(id = latest?.id) {
    if (!latest || latest.id !== id) throw new UserError('no-trace', 'That trace is gone.', { fix: 'Trace again.' });
    return latest;
  }

  async function read(selection: Selection, options: TraceOptions, site: Site, status: number | null) {
    const id = ++lastId;
    const [held, loan] = [await HeldTrace.start(id), lendSite(site)];
    const outline = await held.ask('read', [loan, options, status], [loan.port]).catch(async (error: unknown) => {
      await held.release();
      throw error;
    });
    if (workspace.signal.aborted || id < (latest?.id ?? 0)) return held.release();
    void latest?.held.release();
    latest = { id, held, selection, target: options.target };
    for (const { file } of [...outline.trace.places, ...outline.trace.diagnostics]) workspace.access.allow(file);
    workspace.send('trace.ready', { id, ...outline });
  }

  /** The tracer's own `read` runs in the worker. */
  const watch = (options: TraceOptions, readThere: (site: Site, status: number | null) => Promise<void>) => ({
    inspector: { ...tracer(options), read: readThere },
    onReport() {},
  });

  return {
    'trace.start': async (selection) => {
      const options = { target: await projects.folderFor(selection.activeFile) };
      return runner.run(
        selection,
        watch(options, (site, status) => read(selection, options, site, status)),
      );
    },
    'trace.readPart': ({ id, parcel, offset }) => current(id).held.ask('readPart', [parcel, offset]),
    'trace.capture': async (moment) => {
      const { held, selection, target } = current(moment.id);
      const options = { target, snapshot: await held.ask('requestFor', [moment]) };
      const capture = async (site: Site, status: number | null) => {
        const loan = lendSite(site);
        await held.ask('capture', [loan, options, status, moment], [loan.port]);
        workspace.send('trace.captured', moment);
      };
      return runner.run(selection, watch(options, capture));
    },
    'trace.readCapture': (layout) => current().held.ask('layOut', [layout]),
    'trace.export': async ({ id, path }) => current(id).held.ask('export', [await workspace.access.check(path)]),
  };
}
