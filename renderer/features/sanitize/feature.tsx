import type { Feature } from '../../shell/feature';

export const sanitizeFeature: Feature = {};
