import type { Feature } from '../../shell/feature';

export const traceFeature: Feature = {};
