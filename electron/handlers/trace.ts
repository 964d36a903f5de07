import type { Site } from '../../core/run/site';
import { tracer } from '../../core/trace/tracer';
import { UserError } from '../../core/user-error';
import { t } from '../../protocol/i18n';
import type { Selection } from '../../protocol/project';
import type { Handlers } from '../../protocol/request';
import type { traceRequests } from '../../protocol/trace';
import type { RunContext } from '../running/runner';
import { capturer, type TracedRun } from '../trace/capturer';
import { HeldTrace } from '../trace/held-trace';
import { lendSite } from '../trace/lent-site';

export function traceHandlers({ workspace, projects, runner }: RunContext): Handlers<typeof traceRequests> {
  let latest: (TracedRun & { id: number; selection: Selection }) | undefined;
  let lastId = 0;
  workspace.own(() => latest?.held.release());

  function current(id: number) {
    if (!latest || latest.id !== id) throw new UserError('no-trace', t`That trace is gone.`, { fix: t`Trace again.` });
    return latest;
  }

  /** The tracer's own `read`, in a worker. */
  async function read(selection: Selection, target: string, site: Site, status: number | null) {
    const id = ++lastId;
    const [held, loan] = [await HeldTrace.start(id), lendSite(site)];
    const outline = await held.ask('read', [loan, { target }, status], [loan.port]).catch(async (error: unknown) => {
      await held.release();
      throw error;
    });
    if (workspace.signal.aborted || id < (latest?.id ?? 0)) return held.release();
    void latest?.held.release();
    latest = { id, held, selection, target, wasStopped: status === null };
    for (const { file } of [...outline.trace.places, ...outline.trace.diagnostics]) workspace.access.allow(file);
    workspace.send('trace.ready', { id, ...outline });
  }

  return {
    'trace.start': async (selection) => {
      const target = await projects.folderFor(selection.activeFile);
      return runner.run(selection, {
        inspector: { ...tracer({ target }), read: (site, status) => read(selection, target, site, status) },
        onReport() {},
      });
    },
    'trace.readPart': ({ id, parcel, offset }) => current(id).held.ask('readPart', [parcel, offset]),
    'trace.capture': async (moment) => {
      const traced = current(moment.id);
      const announce = (isRunning: boolean) => workspace.send('trace.captured', { ...moment, isRunning });
      return runner.run(traced.selection, { inspector: await capturer(traced, moment, announce), onReport() {} });
    },
    'trace.readCapture': ({ layout, ...moment }) => current(moment.id).held.ask('layOut', [moment, layout]),
    'trace.export': async ({ id, path }) => current(id).held.ask('export', [await workspace.access.check(path)]),
  };
}
