export const remoteRequests = {};

export interface RemoteEvents {}
