import path from 'node:path';
import { isHeaderFile, isSourceFile } from '../../../protocol/file-kinds';
import { t } from '../../../protocol/i18n';
import type { PropertyKey } from '../../../protocol/properties';
import { compatibilityReplacer } from '../../build/compatibility';
import { toSlashes } from '../../project/macros';
import { resolveSettings } from '../../project/resolve';
import { IncludeGraph } from '../../source/include-graph';
import { SourceIndex } from '../../source/source-index';
import type { Report } from './report';
import type { SdkMacros } from './sdk-macros';
import { findFrom, isFile } from './windows-paths';

/** What the sources' own includes need from the project, where Windows was more forgiving or an SDK is gone. */
export async function settingsForIncludes(
  files: string[],
  { folder, includeDirs, sdk, report }: { folder: string; includeDirs: string[]; sdk: SdkMacros; report: Report },
): Promise<[PropertyKey, string][]> {
  const defaults = resolveSettings([], { configuration: null, builtIns: {}, environment: {} });
  const graph = new IncludeGraph(new SourceIndex(), includeDirs, '', compatibilityReplacer(defaults));
  const code = [...new Set(files)].filter((file) => isSourceFile(file) || isHeaderFile(file));
  // A file that cannot be read is for the build to explain.
  const nodes = await Promise.all(code.map((file) => graph.reachedFrom(file).catch(() => [])));
  return [...new Set(nodes.flat())].flatMap(({ source: { file, text, outline }, edges }) =>
    outline.includes.flatMap((include): [PropertyKey, string][] => {
      if (edges.some((edge) => edge.include === include)) return [];
      const written = path.posix.normalize(toSlashes(include.name));
      const place = { file, line: text.slice(0, include.offset).split('\n').length };
      if (written === 'omp.h') {
        report.changed(place, t`MSVC links OpenMP unasked. Other compilers get -fopenmp when they link.`);
        return [['link.gccFlags', '-fopenmp']];
      }
      // On Windows, nvcc also searches the folder that it runs in.
      if (include.quoted && isFile(findFrom(folder, written) ?? '')) return [['includeDirs', '$(ProjectDir)/.']];
      const searched = written.startsWith('../') ? sdk.repairInclude(written, place) : undefined;
      return searched === undefined ? [] : [['includeDirs', searched]];
    }),
  );
}
