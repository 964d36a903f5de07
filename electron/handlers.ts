import type { Reply } from '../protocol/bridge';
import { dispatch } from './dispatch';
import { Engine } from './engine';
import { assemblyHandlers } from './handlers/assembly';
import { checkHandlers } from './handlers/check';
import { doctorHandlers } from './handlers/doctor';
import { fileHandlers } from './handlers/files';
import { interopHandlers } from './handlers/interop';
import { labHandlers } from './handlers/lab';
import { languageHandlers } from './handlers/language';
import { projectHandlers } from './handlers/project';
import { runHandlers } from './handlers/running';
import { terminalHandlers } from './handlers/terminal';
import { ProjectContext } from './project-context';
import { Runner } from './running/runner';
import { Terminals } from './running/terminals';
import { searchHandlers } from './handlers/search';
import { sessionHandlers } from './handlers/session';
import { debugHandlers } from './handlers/debug';
import { profileHandlers } from './handlers/profile';
import { remoteHandlers } from './handlers/remote';
import { sanitizeHandlers } from './handlers/sanitize';
import { traceHandlers } from './handlers/trace';
import { viewerHandlers } from './handlers/viewer';
import { windowHandlers } from './handlers/window';
import { workspaceHandlers } from './handlers/workspace';
import type { WindowHost } from './window-host';
import type { Workspace } from './workspace';

/** Called once for each workspace, so an area keeps its state in its own closure. */
export function answerFor(workspace: Workspace, host: WindowHost): (name: unknown, params: unknown) => Promise<Reply> {
  const projects = new ProjectContext(workspace);
  const terminals = new Terminals(workspace);
  const engine = new Engine(workspace);
  const runner = new Runner(workspace, projects, terminals);
  const context = { workspace, projects, terminals, runner, host };
  const handlers = {
    ...assemblyHandlers(workspace, projects, engine),
    ...checkHandlers(workspace, projects, engine),
    ...doctorHandlers(workspace, projects),
    ...projectHandlers(workspace, projects),
    ...runHandlers(runner),
    ...debugHandlers(context),
    ...profileHandlers(context),
    ...remoteHandlers(context),
    ...sanitizeHandlers(context),
    ...traceHandlers(context),
    ...terminalHandlers(workspace, projects, terminals),
    ...interopHandlers(workspace, projects, host),
    ...labHandlers(workspace, projects),
    ...languageHandlers(workspace, projects),
    ...fileHandlers(workspace),
    ...searchHandlers(workspace),
    ...sessionHandlers(workspace),
    ...viewerHandlers(workspace),
    ...windowHandlers(workspace, host),
    ...workspaceHandlers(workspace, host),
  };
  return (name, params) => dispatch(handlers, name, params);
}
