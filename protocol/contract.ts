import type { z } from 'zod';
import { assemblyRequests } from './assembly';
import { checkRequests, type CheckEvents } from './check';
import { doctorRequests, type DoctorEvents } from './doctor';
import { fileRequests, type FileEvents } from './files';
import { viewerRequests } from './frame-files';
import { interopRequests } from './interop';
import { labRequests, type LabEvents } from './lab';
import { languageRequests, type LanguageEvents } from './language';
import { projectRequests } from './project';
import type { ResultOf } from './request';
import { runRequests, type RunEvents } from './running';
import { searchRequests, type SearchEvents } from './search';
import { sessionRequests } from './session';
import { terminalRequests, type TerminalEvents } from './terminal';
import { debugRequests, type DebugEvents } from './debug';
import { profileRequests, type ProfileEvents } from './profile';
import { remoteRequests, type RemoteEvents } from './remote';
import { sanitizeRequests, type SanitizeEvents } from './sanitize';
import { traceRequests, type TraceEvents } from './trace';
import { windowRequests, type WindowEvents } from './window';
import { workspaceRequests, type WorkspaceEvents } from './workspace';

/** Everything the renderer may ask of the main process. */
export const requests = {
  ...assemblyRequests,
  ...checkRequests,
  ...doctorRequests,
  ...fileRequests,
  ...interopRequests,
  ...labRequests,
  ...languageRequests,
  ...projectRequests,
  ...runRequests,
  ...terminalRequests,
  ...searchRequests,
  ...sessionRequests,
  ...viewerRequests,
  ...debugRequests,
  ...profileRequests,
  ...remoteRequests,
  ...sanitizeRequests,
  ...traceRequests,
  ...windowRequests,
  ...workspaceRequests,
};

/** Everything the main process may tell the renderer, as event name to payload. */
export type Events = CheckEvents &
  DoctorEvents &
  FileEvents &
  LabEvents &
  LanguageEvents &
  RunEvents &
  TerminalEvents &
  SearchEvents &
  DebugEvents &
  ProfileEvents &
  RemoteEvents &
  SanitizeEvents &
  TraceEvents &
  WindowEvents &
  WorkspaceEvents;

export type Requests = typeof requests;
export type RequestName = keyof Requests;
export type RequestParams<Name extends RequestName> = z.input<Requests[Name]['params']>;
export type RequestResult<Name extends RequestName> = ResultOf<Requests[Name]>;
