/** Turns preprocessed CUDA into C++ for the CPU runtime. Every token stays on its line. */
import { t } from '../../../protocol/i18n';
import { allDeclarations, readDeclarations, runsOnHost, type Declaration } from '../../source/declarations';
import { markArithmetic } from './arithmetic';
import { findDeviceFunctions, type DeviceFunction } from './device-code';
import { IntegerTypes } from './integer-types';
import { isKernelDefinition, wrapKernel } from './kernels';
import { rememberCastKernels, rewriteLaunches } from './launches';
import { addWaitingPoints, calleesFirst, volatileNames } from './lockstep';
import { readFileFacts } from './phases';
import { markedPlaces, type PlacedToken, type Preprocessed } from '../../source/preprocessed';
import { Refusal, Rewrite } from './rewrite';
import { Scheduler } from './scheduling';
import { findExchanges } from './exchanges';
import { closerOf, indexesIn, isMember, textAt, textsIn } from '../../source/token-ranges';
import { featureOfHeader } from './toolkit-headers';
import { registerSymbols, rewriteShared } from './variables';

export interface RewriteOptions {
  sanitize: boolean;
  isRelocatable: boolean;
  /** Give kernels faster forms, which may not compile. */
  optimizes: boolean;
  /** A debugger will step through one thread at a time. */
  debugs?: boolean;
}

const QUALIFIER = /^__(global|device|host|constant|managed)__$/;
const QUALIFIER_WITH_ARGUMENTS = /^__(launch_bounds|maxnreg)__$/;

/** The C library's functions that kernels have their own versions of. */
const DEVICE_VERSIONS = new Map([
  ['printf', '__warpbench_printf'],
  ['malloc', '__warpbench_malloc'],
  ['free', '__warpbench_free'],
  ['fminf', '__warpbench_fminf'],
  ['fmaxf', '__warpbench_fmaxf'],
  ['clock', '__warpbench_clock'],
  ['__assert_fail', '__warpbench_assert'],
]);

const TRUST_POINTERS =
  '\n[[maybe_unused]] static const bool __warpbench_trusts = ::warpbench::cpu::trustAllPointers();\n';

function refuseUnsupported({ tokens, ending }: Preprocessed): void {
  for (const [at, token] of tokens.entries()) {
    if (token.text === '__cluster_dims__') throw new Refusal(token, t`thread block clusters`);
    if (token.text.startsWith('curandStateMtgp32') && !/\bcurand\w*\.h$/.test(token.file))
      throw new Refusal(token, t`cuRAND's MTGP32 generator`);
    if (token.text !== '__warpbench_header__') continue;
    // The stand-in for an unsupported header is followed by a marker for the line after its #include.
    const back = markedPlaces(tokens[at + 2]?.gap ?? ending).find(({ file }) => file !== token.file) ?? token;
    const header = textAt(tokens, at + 1).slice(1, -1);
    throw new Refusal({ file: back.file, line: Math.max(1, back.line - 1) }, featureOfHeader(header) ?? header);
  }
}

function rewriteDeviceCalls(
  rewrite: Rewrite,
  code: DeviceFunction,
  origin: number,
  ownNames: Set<string | undefined>,
): void {
  const { tokens } = rewrite;
  const isDeviceOnly = !code.declaration || !runsOnHost(code.declaration);
  for (const at of code.body ? indexesIn(code.body) : []) {
    const token = tokens[at] as PlacedToken;
    if (/^(asm|__asm|__asm__)$/.test(token.text) && isDeviceOnly) {
      const instructions = tokens.slice(at, at + 5).find(({ kind }) => kind === 'string');
      if (instructions?.text !== '""') throw new Refusal(token, t`inline PTX`);
    }
    if (textAt(tokens, at + 1) !== '(') continue;
    if (/^(__activemask|coalesced_threads)$/.test(token.text)) rewrite.append(at + 1, String(origin + 2 * at));
    const version = ownNames.has(token.text) ? undefined : DEVICE_VERSIONS.get(token.text);
    if (!version || /^(\.|->)$/.test(textAt(tokens, at - 1))) continue;
    if (isMember(tokens, at) && textAt(tokens, at - 2) === 'std') rewrite.remove(at - 2);
    rewrite.replace(at, version);
  }
}

function removeQualifiers(rewrite: Rewrite): void {
  const { tokens } = rewrite;
  for (const [at, { text }] of tokens.entries()) {
    // The C++ library writes `__attribute__((__noinline__))`.
    if (QUALIFIER.test(text) || (text === '__noinline__' && !/^[(,]$/.test(textAt(tokens, at - 1)))) rewrite.remove(at);
    else if (QUALIFIER_WITH_ARGUMENTS.test(text)) rewrite.remove(at, closerOf(tokens, at + 1));
  }
}

/** Memory from a kernel's `new` or from Thrust comes from the host's heap, and Thrust works on it from the host. */
function hasForeignMemory(tokens: PlacedToken[], functions: DeviceFunction[]): boolean {
  const allocates = ({ body }: DeviceFunction) => body && textsIn(tokens, body).includes('new');
  return (
    functions.some(allocates) ||
    tokens.some(({ text }, at) => text === 'thrust' && /^(::|;)$/.test(textAt(tokens, at + 1)))
  );
}

/** Throws a `Refusal` for what cannot run. */
export function rewriteCuda(source: Preprocessed, options: RewriteOptions): string {
  const { sanitize, isRelocatable, optimizes, debugs } = options;
  refuseUnsupported(source);
  const { tokens, ending } = source;
  const rewrite = new Rewrite(tokens);
  const declarations = readDeclarations(tokens);
  const all = Array.from(allDeclarations(declarations), ([declaration]) => declaration);
  const functions = findDeviceFunctions(tokens, declarations);
  const kernels = all.filter(isKernelDefinition);

  const deviceOnly = functions.filter(({ declaration }) => !declaration || !runsOnHost(declaration));
  rewriteLaunches(rewrite, deviceOnly);
  rememberCastKernels(rewrite, new Set(all.filter(({ marks }) => marks.has('__global__')).map(({ name }) => name)));
  const holds = (index: number) => (own: Declaration) => own.body && index > own.body.first && index < own.body.last;
  const scopeOf = (index: number) => all.findLast(holds(index));
  rewriteShared(rewrite, { sanitize, kernels: kernels.map(({ body }) => body), scopeOf });
  registerSymbols(rewrite, declarations, isRelocatable);

  const outerVolatiles = all
    .filter(({ kind }) => kind === 'other')
    .reduce((names, declaration) => volatileNames(tokens, declaration, names), new Set<string>());
  const exchanges = findExchanges(tokens, all, kernels, sanitize);
  const lockstep = { outerNames: outerVolatiles, exchanges, steppingFunctions: new Set<string>() };
  const ownNames = new Set(functions.map(({ name }) => name));
  const waiting = new Set<number>();
  const integerTypes = new IntegerTypes(tokens, declarations);
  for (const [code, origin] of calleesFirst(tokens, functions)) {
    rewriteDeviceCalls(rewrite, code, origin, ownNames);
    markArithmetic(rewrite, code, integerTypes);
    addWaitingPoints(rewrite, code, origin, lockstep, waiting);
  }
  const scheduler = new Scheduler(tokens, functions, waiting, isRelocatable);
  const facts = optimizes && !scheduler.hasActiveOperators ? readFileFacts(tokens, declarations) : undefined;
  for (const kernel of kernels) wrapKernel(rewrite, kernel, scheduler, { facts, debugs });
  removeQualifiers(rewrite);
  return rewrite.render() + ending + (hasForeignMemory(tokens, functions) ? TRUST_POINTERS : '');
}
