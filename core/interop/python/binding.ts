/** The Python function for a C function. `native-kernels/python/parts/binding.py` does the calling. */
import { t } from '../../../protocol/i18n';
import type { CFunction, Parameter } from './c-interface';
import { scalarOf } from './c-types';
import { functionName, pythonLines, pythonName, pythonText, pythonTuple, scalarHint } from './python-text';

/** The message completes "NAME is left out of the module:". */
export class Unsupported extends Error {}

interface Bound {
  name: string;
  kind: 'number' | 'size' | 'text' | 'handle' | 'in' | 'inout' | 'out';
  dtype?: string;
  shape?: string[];
  hint: string;
}

const arrayHint = (dtype?: string) => `_NDArray[${dtype ? `_np.${dtype === 'bool' ? 'bool_' : dtype}` : '_Any'}]`;
const isWritten = (size: string) => /^(0|[1-9]\d*)$/.test(size);

/** A comment overrules the brackets. The size of a struct is not known here, so an array of them is a handle. */
const shapeOf = ({ type, shape, sizes }: Parameter) => shape ?? (type.dtype || type.pointers > 1 ? sizes : undefined);

function bindPointer(parameter: Parameter): Bound {
  const { name, type, isOut, shape: noted } = parameter;
  const written = shapeOf(parameter);
  const { base, dtype, lanes, pointers, isConst } = type;
  if (pointers === 2 && isOut && !written) return { name, kind: 'out', dtype: 'uintp', shape: [], hint: 'int' };
  if (pointers > 1)
    throw new Unsupported(t`${name} is a pointer to a pointer. If it returns a handle, mark it /* out */`);
  if (base === 'char' && isConst && !noted) return { name, kind: 'text', shape: written, hint: 'str | bytes | None' };
  if (!dtype && (isOut || written || !/^\w+$/.test(base))) throw new Unsupported(t`NumPy has no type for ${base}`);
  if (!dtype) return { name, kind: 'handle', hint: `int | ${arrayHint()} | None` };
  const shape = written || isOut ? [...(written ?? []), ...(lanes > 1 ? [String(lanes)] : [])] : undefined;
  const hint = shape?.length === 0 ? scalarHint(dtype) : arrayHint(dtype);
  return { name, kind: isOut ? 'out' : isConst ? 'in' : 'inout', dtype, shape, hint };
}

function bindParameters(parameters: Parameter[]): Bound[] {
  for (const parameter of parameters) {
    const isInteger = (size: string) =>
      parameters.some((one) => one.name === size && scalarOf(one.type)?.includes('int'));
    const unknown = shapeOf(parameter)?.find((size) => !isWritten(size) && !isInteger(size));
    const { name } = parameter;
    if (unknown !== undefined)
      throw new Unsupported(t`"${unknown}" in the shape of ${name} is neither a number nor an integer parameter`);
  }
  const derived = parameters.flatMap(({ isOut, shape = [] }) => (isOut ? [] : shape));
  return parameters.map((parameter) => {
    const { name, type } = parameter;
    if (type.pointers > 0) return bindPointer(parameter);
    const dtype = scalarOf(type);
    if (!dtype) throw new Unsupported(t`${name} is a ${type.base}, which Python cannot pass by value`);
    return { name, kind: derived.includes(name) ? 'size' : 'number', dtype, hint: scalarHint(dtype) };
  });
}

function bindResult({ returns, returnsStatus }: CFunction): { returns: string; hint?: string } {
  if (returnsStatus) return { returns: 'status' };
  if (returns.pointers === 1 && returns.base === 'char') return { returns: 'text', hint: 'str | None' };
  if (returns.pointers > 0) return { returns: 'handle', hint: 'int | None' };
  if (returns.base === 'void') return { returns: 'void' };
  const dtype = scalarOf(returns);
  if (!dtype) throw new Unsupported(t`it returns a ${returns.base}, which Python cannot take by value`);
  return { returns: dtype, hint: scalarHint(dtype) };
}

const isPassed = ({ kind, shape }: Bound) => kind !== 'size' && shape?.length !== 0;

function argumentText(bound: Bound): string {
  const { name, kind, dtype, shape } = bound;
  const sizes = shape && pythonTuple(shape.map((size) => (isWritten(size) ? size : pythonText(size))));
  const fields = [name, kind].map(pythonText);
  fields.push(
    dtype ? pythonText(dtype) : 'None',
    isPassed(bound) ? pythonName(name) : 'None',
    ...(sizes ? [sizes] : []),
  );
  return `_Argument(${fields.join(', ')})`;
}

export function bindFunction(declared: CFunction): string {
  if (declared.isUncertain) throw new Unsupported(t`it is declared in several ways`);
  const bound = bindParameters(declared.parameters);
  const { returns, hint } = bindResult(declared);
  const outputs = bound.filter(({ kind }) => kind === 'out');
  const typed = (one: Bound) => `${pythonName(one.name)}: ${one.hint}`;
  const optional = outputs.filter(isPassed).map((one) => `${typed(one)} | None = None`);
  const required = bound.filter((one) => isPassed(one) && one.kind !== 'out').map(typed);
  const signature = [...required, ...(optional.length > 0 ? ['*', ...optional] : [])];
  const results = [...(hint ? [hint] : []), ...outputs.map((one) => one.hint)];
  const resultHint = results.length > 1 ? `tuple[${results.join(', ')}]` : (results[0] ?? 'None');
  const call = [pythonText(declared.name), pythonText(returns), ...bound.map(argumentText)];
  return `def ${functionName(declared.name)}(${signature.join(', ')}) -> ${resultHint}:
    ${pythonLines(declared.declaration)}
    _result: ${resultHint} = _library.call(
${call.map((line) => `        ${line},\n`).join('')}    )
    return _result`;
}
