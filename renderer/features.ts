import { assemblyFeature } from './features/assembly/feature';
import { buildFeature } from './features/build/feature';
import { doctorFeature } from './features/doctor/feature';
import { galleryFeature } from './features/gallery/feature';
import { interopFeature } from './features/interop/feature';
import { labFeature } from './features/lab/feature';
import { tunerFeature } from './features/tuner/feature';
import { librariesFeature } from './features/libraries/feature';
import { languageFeature } from './features/language/feature';
import { checkFeature } from './features/check/feature';
import { occupancyFeature } from './features/occupancy/feature';
import { problemsFeature } from './features/problems/feature';
import { propertiesFeature } from './features/properties/feature';
import { terminalFeature } from './features/terminal/feature';
import { viewerFeature } from './features/viewer/feature';
import { editingFeature } from './features/editing/feature';
import { explorerFeature } from './features/explorer/feature';
import { quickOpenFeature } from './features/quick-open/feature';
import { searchFeature } from './features/search/feature';
import { debugFeature } from './features/debug/feature';
import { profileFeature } from './features/profile/feature';
import { remoteFeature } from './features/remote/feature';
import { sanitizeFeature } from './features/sanitize/feature';
import { traceFeature } from './features/trace/feature';
import { viewFeature } from './features/view/feature';
import { workspaceFeature } from './features/workspace/feature';
import type { Feature } from './shell/feature';

/** Everything in the window. Tabs, toolbar items and status items appear in this order. */
export const features: Feature[] = [
  galleryFeature,
  workspaceFeature,
  explorerFeature,
  searchFeature,
  quickOpenFeature,
  buildFeature,
  checkFeature,
  occupancyFeature,
  assemblyFeature,
  problemsFeature,
  terminalFeature,
  librariesFeature,
  labFeature,
  tunerFeature,
  debugFeature,
  profileFeature,
  remoteFeature,
  sanitizeFeature,
  traceFeature,
  viewerFeature,
  propertiesFeature,
  interopFeature,
  doctorFeature,
  languageFeature,
  editingFeature,
  viewFeature,
];
