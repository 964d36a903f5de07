export const profileRequests = {};

export interface ProfileEvents {}
