import type { Diagnostic, LineChange } from '../../protocol/diagnostic';
import { t } from '../../protocol/i18n';
import { sourcesOf } from '../build/unit-sources';
import type { Inspected } from './inspect';
import { LaunchHabits, READS_LAST_ERROR } from './host-code/launch-habits';
import type { Site } from './host-code/launch-sites';
import type { WrittenSource, WrittenSources } from './written-source';

const offer = (title: string, changes: LineChange[] | undefined) => changes && { quickFixes: [{ title, changes }] };

function reportFailure(site: Site, written: WrittenSource): LineChange[] | undefined {
  const { includes } = written.source.outline;
  const hasStdio = includes.some(({ name }) => /^(stdio\.h|cstdio)$/.test(name));
  // Visual Studio ignores what comes before a precompiled header.
  const header = includes.find(({ name }) => /^(stdafx|pch)\.h$/i.test(name));
  const include = header
    ? { offset: header.offset + header.length, length: 0, insert: '\n#include <stdio.h>' }
    : { offset: 0, length: 0, insert: '#include <stdio.h>\n' };
  const print = site.code.runsOnDevice(site.open) ? 'printf(' : 'fprintf(stderr, ';
  const report = `${print}"${site.kernel?.name ?? 'A kernel'} did not launch: %s\\n", cudaGetErrorString(error));`;
  return written.addBeside(
    site,
    'after',
    `if (cudaError_t error = cudaGetLastError()) ${report}`,
    hasStdio ? [] : [include],
  );
}

async function lintSite(site: Site, habits: LaunchHabits, sources: WrittenSources): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  if (!habits.isCheckedAfter(site.end)) {
    found.push({
      ...(await sources.placeOf(site)),
      severity: 'warning',
      code: 'unchecked-launch',
      message: t`If \`${site.spelling}\` fails to launch, nothing will say so.`,
      fix: t`Call cudaGetLastError after the launch. Synchronising or copying does not report a launch that never began.`,
      ...offer(t`Report a failed launch`, reportFailure(site, await sources.of(site))),
    });
  }
  const access = site.code.tokens[habits.unsynchronizedAccess(site) ?? -1];
  if (access) {
    found.push({
      file: access.file,
      line: access.line,
      severity: 'warning',
      code: 'unsynchronized-managed',
      message: t`The host uses \`${access.text}\` while \`${site.spelling}\` may still be running.`,
      fix: t`A launch returns at once. Call cudaDeviceSynchronize before the host touches managed memory.`,
      ...offer(t`Wait for the kernel`, (await sources.of(site)).addBeside(site, 'after', 'cudaDeviceSynchronize();')),
    });
  }
  return found;
}

export async function lintLaunches({ build, views }: Inspected, sources: WrittenSources): Promise<Diagnostic[]> {
  const launching = views.filter(({ sites }) => sites.length > 0);
  const all = launching.length > 0 ? await sourcesOf(build.context.units, build) : [];
  const checking = all.filter(({ text }) => READS_LAST_ERROR.test(text));
  const found = launching.flatMap(({ unit, code, sites }) => {
    const habits = new LaunchHabits(
      code,
      checking.some(({ file }) => !unit.reached.includes(file)),
    );
    return sites.filter(({ runs }) => runs !== 'never').map((site) => lintSite(site, habits, sources));
  });
  return (await Promise.all(found)).flat();
}
