/** Rewrites the places where host code launches a kernel or takes its address. */
import { t } from '../../../protocol/i18n';
import { expressionStart, launchAt, opensLaunch } from '../../source/cuda-syntax';
import type { PlacedToken } from '../../source/preprocessed';
import { Refusal, siteOf, type Rewrite } from './rewrite';
import { closingAngle, textAt, type Range } from '../../source/token-ranges';

/** `kernel<<<grid, block>>>(arguments)` becomes `(Configuration(site, grid, block), kernel(arguments))`. */
export function rewriteLaunches(rewrite: Rewrite, deviceOnly: Range[]): void {
  const { tokens } = rewrite;
  for (const [open, token] of tokens.entries()) {
    if (token.text !== '<' || !opensLaunch(tokens, open)) continue;
    const launch = launchAt(tokens, open);
    const start = expressionStart(tokens, open - 1);
    if (!launch || start === undefined)
      throw new Refusal(token, t`this launch: expected kernel<<<grid, block>>>(arguments)`);
    if (deviceOnly.some(({ first, last }) => open > first && open < last)) {
      throw new Refusal(token, t`dynamic parallelism, which is launching a kernel from a kernel`);
    }
    const kernel = rewrite.inline(start, open - 1);
    rewrite.remove(start, open + 2);
    rewrite.replace(start, `(::warpbench::cpu::Configuration(${siteOf(tokens[start] as PlacedToken)},`);
    rewrite.remove(launch.close, launch.close + 2);
    rewrite.replace(launch.close, `), ${kernel}`);
    rewrite.append(launch.end, ')');
  }
}

/** `(void *)kernel` loses the parameter types that cudaLaunchKernel and graphs need, so they are recorded first. */
export function rememberCastKernels(rewrite: Rewrite, kernelNames: Set<string>): void {
  const { tokens } = rewrite;
  for (const [name, { text }] of tokens.entries()) {
    if (!kernelNames.has(text)) continue;
    const start = expressionStart(tokens, name) ?? name;
    const first = textAt(tokens, start - 1) === '&' ? start - 1 : start;
    const last = textAt(tokens, name + 1) === '<' ? (closingAngle(tokens, name + 1) ?? name) : name;
    const before = tokens
      .slice(Math.max(0, first - 4), first)
      .map((token) => token.text)
      .join('');
    if (!/void\*(\)\(?|>\()$/.test(before) || !/^[,;)}]$/.test(textAt(tokens, last + 1))) continue;
    rewrite.prepend(first, '::warpbench::cpu::remember(');
    rewrite.append(last, ')');
  }
}
