import type { Feature } from '../../shell/feature';

export const remoteFeature: Feature = {};
