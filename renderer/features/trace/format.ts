import type { SourcePlace } from '../../../protocol/trace-model';
import { baseName } from '../../paths';

export const formatPlace = (place: SourcePlace | null): string =>
  place ? `${baseName(place.file)}:${place.line}` : '';
