import path from 'node:path';
import { t } from '../../protocol/i18n';
import type { Settings } from '../../protocol/properties';
import { execute } from '../build/execute';
import { withPrerequisites } from '../build/plan';
import { cachePath, installedPath } from '../paths';
import type { Toolchain } from '../toolchain/toolchain';
import { UserError } from '../user-error';
import { INJECTION_VARIABLE, lacksCupti, NO_CUPTI, tracerLibrary } from './build-steps';

/** For what runs on a GPU without a plan of Warpbench's: a script, or CMake's program. Gives the variable that loads it. */
export async function buildTracer(
  toolchain: Toolchain,
  settings: Settings,
  signal?: AbortSignal,
): Promise<Record<string, string>> {
  if (!toolchain.toolkit) throw new UserError(NO_CUPTI.code, NO_CUPTI.message, NO_CUPTI);
  const places = { nativeDir: installedPath('native-kernels'), sharedDir: cachePath('shared'), output: '' };
  const step = tracerLibrary({ toolchain, settings, units: [], ...places }, toolchain.toolkit);
  const outcomes = await execute(withPrerequisites([step]), { workDir: path.dirname(step.output), toolchain, signal });
  const failed = outcomes.find(({ ok }) => !ok);
  if (!failed) return { [INJECTION_VARIABLE]: step.output };
  if (lacksCupti(failed.log)) throw new UserError(NO_CUPTI.code, NO_CUPTI.message, NO_CUPTI);
  throw new UserError('tracer', `${t`The tracer did not compile.`}\n${failed.log.slice(0, 2000)}`);
}
