/** What the app asks of the Lab's process. Its channel carries bytes and maps as they are. */
import { NotificationType, RequestType, RequestType0 } from 'vscode-jsonrpc/node';
import type { PropertyChange } from '../../protocol/diagnostic';
import type { Inputs, LabEvents, LabResult, Timing, TuneResult } from '../../protocol/lab';
import type { QueueState } from '../../protocol/remote';
import type { ProposalRequest } from './propose';
import type { LabRequest } from './subject';

export const PROPOSE = new RequestType<ProposalRequest, { launch: string; changes: PropertyChange[] }, void>('propose');
/** The reply names the stem of the files that hold its pixels. A `lane`'s files are written again by its next request. */
export const FRAME = new RequestType<
  { inputs: Inputs; request?: LabRequest; lane: number },
  { result: LabResult | null; stem: string },
  void
>('frame');
export const MEASURE = new RequestType0<Timing | null, void>('measure');
export const INTERRUPT = new RequestType0<void, void>('interrupt');
export const TUNE = new RequestType<LabRequest, TuneResult | null, void>('tune');
export const CANCEL_TUNE = new RequestType0<void, void>('tune/cancel');
export const TUNE_PROGRESS = new NotificationType<LabEvents['tune.progress']>('tune/progress');
export const QUEUE = new NotificationType<QueueState>('queue');
