import type { Diagnostic } from '../../../protocol/diagnostic';
import { t } from '../../../protocol/i18n';
import { featureOfHeader } from './toolkit-headers';

const CUDA_NAME = /[`'‘"]((?:cuda|cu|CU|curand)[A-Z]\w*|CU[a-z_]\w+|(?:tex|surf)(?:\dD|Cubemap)\w*|__[a-z]\w+)['’"]/;
const IS_UNKNOWN =
  /not (been )?declared|not name a type|undeclared|unknown type name|identifier not found|undefined reference/;
const FIX = t`Run the program on a GPU. docs/cpu-device.md lists what the CPU device has.`;

/** In the words of gcc, clang, MSVC and the header's stand-in. */
const MISSING_HEADER =
  /^(\S+): No such file|'(\S+)' file not found|open include file: '(\S+)'|the CPU device does not support <(\S+)>/;

/** A missing member of cooperative groups, in gcc's words and in clang's. */
const MISSING_MEMBER = /[‘'](\w+)[’'] (?:is not a member of|in namespace) [‘'](?:cg|cooperative_groups)[’']/;

function featureIn(message: string): string | undefined {
  const header = MISSING_HEADER.exec(message)?.slice(1).find(Boolean);
  return header && featureOfHeader(header);
}

/** To the compiler, a part of CUDA that the CPU device lacks is only an unknown name. */
export function restateForCpu(diagnostic: Diagnostic): Diagnostic {
  const { code, message, severity } = diagnostic;
  if (code === 'cpu-unsupported') return { ...diagnostic, fix: FIX };
  if (severity !== 'error') return diagnostic;
  const feature = featureIn(message);
  const name = (IS_UNKNOWN.test(message) ? CUDA_NAME : MISSING_MEMBER).exec(
    message.split(/; did you mean/)[0] ?? '',
  )?.[1];
  if (!feature && !name) return diagnostic;
  const named = name?.startsWith('CU') ? t`the driver API (\`${name}\`)` : `\`${name}\``;
  return {
    ...diagnostic,
    code: 'cpu-unsupported',
    message: t`The CPU device does not support ${feature ?? named}.`,
    fix: feature ? FIX : t`Check the spelling. If it is right: ${FIX}`,
  };
}
