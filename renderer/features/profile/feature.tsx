import type { Feature } from '../../shell/feature';

export const profileFeature: Feature = {};
