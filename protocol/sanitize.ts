export const sanitizeRequests = {};

export interface SanitizeEvents {}
