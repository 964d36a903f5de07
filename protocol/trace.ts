export const traceRequests = {};

export interface TraceEvents {}
