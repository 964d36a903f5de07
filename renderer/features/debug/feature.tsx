import type { Feature } from '../../shell/feature';

export const debugFeature: Feature = {};
