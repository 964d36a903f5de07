/** Values, through gdb's variable objects. Everything is asked in the selected frame. */
import { CHILDREN_PER_PAGE, type Children, type Variable } from '../../protocol/debug';
import { halfToFloat } from '../../protocol/frame-samples';
import { t } from '../../protocol/i18n';
import { castToGpu, withAddressSpaces } from './address-spaces';
import { refusal, type Gdb } from './gdb';
import { pointsToGpu } from './memory';
import { fieldsOf, listOf, quote, textOf, type MiFields } from './mi-parser';
import { changesValues } from './source-facts';

const BUILT_INS = ['threadIdx', 'blockIdx', 'blockDim', 'gridDim'];
/** The rewriter's and the compilers' own. */
const HIDDEN = /^(__warpbench|__closure$|__for_|__range\d|__begin\d|__end\d|__PRETTY_FUNCTION__|__func__|__cuda_|$)/;
/** A larger structure is left for the user to unfold. */
const MAX_SUMMARY_BYTES = 64;

const WRITES = t`A watch must not change a value. Use Set Value or the Debug Console.`;
const TOO_LARGE = t`A watch can hold at most 16 MiB. Ask for fewer elements, or use View as Image.`;
/** In the style of gdb's `<optimized out>`. */
const UNSET = t`<not set yet>`;

const unset = (name: string): Variable => ({ name, value: UNSET, type: '' });

/** A `__half` is a structure that holds its bits, and five digits tell one from the next. */
const withHalves = (value: string) =>
  value.replace(
    /\{(?:bits|__x) = (\d+)\}/g,
    (_, bits: string) => `${Number(halfToFloat(Number(bits)).toPrecision(5))}`,
  );

/** gdb sorts a class's members under children that are not values. */
const isAccessLabel = ({ exp, type }: MiFields) => !type && /^(public|protected|private)$/.test(textOf(exp));

/** Says of a local's name that the frame has not yet reached its declaration. */
export type UnsetTest = (name: string) => boolean;

export class Variables {
  /** Set while a program that uses the GPU is paused in host code. */
  isBesideGpu = false;
  private readonly roots: string[] = [];

  constructor(private readonly gdb: Gdb) {}

  /** Before the program runs or the focus moves. */
  async forget(): Promise<void> {
    await Promise.all(this.roots.splice(0).map((name) => this.gdb.send(`-var-delete ${name}`).catch(refusal)));
  }

  async locals(inKernel: boolean, isUnset: UnsetTest): Promise<Variable[]> {
    const own = await this.localNames();
    // gdb's own order is that of a hash table. Of several with one name, the name means the innermost.
    const names = new Set([...(inKernel ? BUILT_INS : []), ...own.filter((name) => !HIDDEN.test(name)).sort()]);
    const all: Variable[] = [];
    for (const name of names) all.push(isUnset(name) ? unset(name) : await this.evaluate(name));
    // With clang, the lambda that is a kernel's body has a `this`.
    return all.filter(({ name, type }) => name !== 'this' || !/\(anonymous|\(lambda|\(unnamed|\{\.\.\.\}/.test(type));
  }

  /** For an expression of the user's. */
  async watch(expression: string, isUnset: UnsetTest): Promise<Variable> {
    if (changesValues(expression)) return { name: expression, value: WRITES, type: '', failed: true };
    const unsetNames = (expression.match(/(?<![\w.$]|->|::)[A-Za-z_]\w*/g) ?? []).filter(isUnset);
    const readsUnset = unsetNames.length > 0 && (await this.localNames()).some((name) => unsetNames.includes(name));
    return readsUnset ? unset(expression) : this.evaluate(expression);
  }

  async assign(expression: string, value: string): Promise<void> {
    await this.gdb.evaluate(await this.readable(`(${expression}) = (${value})`));
  }

  private async localNames(): Promise<string[]> {
    const { variables } = await this.gdb.send('-stack-list-variables --no-values');
    return listOf(variables).map(({ name }) => textOf(name));
  }

  private async evaluate(expression: string): Promise<Variable> {
    const readable = await this.readable(expression);
    const created = await this.create(readable);
    // An array of unknown size, such as dynamic shared memory, has more to show as a pointer.
    if (typeof created !== 'string' && created.value === '[0]')
      return { ...(await this.evaluate(`&(${expression})[0]`)), name: expression };
    if (typeof created !== 'string' && (created.value || Number(created.numchild) > 0 || created.dynamic))
      return { ...(await this.describe(expression, created, readable)), expression };
    // Only this command says what is wrong.
    const value = await this.gdb.evaluate(readable).catch(refusal);
    return { name: expression, value: value.includes('max-value-size') ? TOO_LARGE : value, type: '', failed: true };
  }

  async children(handle: string, first: number): Promise<Children> {
    const range = `${first} ${first + CHILDREN_PER_PAGE}`;
    const listed = await this.gdb.send(`-var-list-children --all-values ${quote(handle)} ${range}`);
    const groups = listOf(listed.children).map(async (child) =>
      isAccessLabel(child) ? this.allChildren(textOf(child.name)) : [await this.describe(textOf(child.exp), child)],
    );
    return { variables: (await Promise.all(groups)).flat(), hasMore: listed.has_more === '1' };
  }

  /** A variable object, or why there is none. */
  private async create(expression: string): Promise<MiFields | string> {
    const created = await this.gdb.send(`-var-create - * ${quote(expression)}`).catch(refusal);
    if (typeof created !== 'string') this.roots.push(textOf(created.name));
    return created;
  }

  private async readable(expression: string): Promise<string> {
    return this.isBesideGpu ? withAddressSpaces(expression, (value) => this.asDevicePointer(value)) : expression;
  }

  private async asDevicePointer(expression: string): Promise<string | undefined> {
    const cast = castToGpu(expression, textOf(fieldsOf(await this.create(expression)).type));
    return cast && (await pointsToGpu(this.gdb, expression)) ? cast : undefined;
  }

  private async allChildren(handle: string, first = 0): Promise<Variable[]> {
    const { variables, hasMore } = await this.children(handle, first);
    return hasMore ? [...variables, ...(await this.allChildren(handle, first + CHILDREN_PER_PAGE))] : variables;
  }

  private async describe(name: string, fields: MiFields, given?: string): Promise<Variable> {
    const shownName = /^\d+$/.test(name) && !given ? `[${name}]` : name;
    const handle = Number(fields.numchild) > 0 || fields.dynamic ? textOf(fields.name) : undefined;
    const expression = given ?? (await this.expressionOf(textOf(fields.name)));
    const cast =
      this.isBesideGpu &&
      !given &&
      expression &&
      textOf(fields.type).includes('*') &&
      (await this.asDevicePointer(expression));
    if (cast)
      return { ...(await this.describe(name, fieldsOf(await this.create(cast)), cast)), name: shownName, expression };
    const type = await this.plainType(textOf(fields.type), expression);
    const isFolded = /^(@0x\w+: )?\{\.\.\.\}$/.test(textOf(fields.value)) && !fields.dynamic;
    const value = (isFolded && expression && (await this.summary(expression))) || textOf(fields.value);
    return {
      name: shownName,
      value: /__half|\bhalf2?\b/.test(type) ? withHalves(value) : value,
      type,
      handle,
      expression,
    };
  }

  /** The children of a pretty printer have none. */
  private async expressionOf(handle: string): Promise<string | undefined> {
    const answer = await this.gdb.send(`-var-info-path-expression ${quote(handle)}`).catch(refusal);
    return typeof answer === 'string' ? undefined : textOf(answer.path_expr);
  }

  /** A small structure on one line. */
  private async summary(expression: string): Promise<string | undefined> {
    if (!(Number(await this.gdb.evaluate(`sizeof(${expression})`).catch(refusal)) <= MAX_SUMMARY_BYTES))
      return undefined;
    const value = await this.gdb.evaluate(expression).catch(refusal);
    // Of a reference, gdb gives only the address.
    const referred = value.startsWith('@')
      ? await this.gdb.type(`output (${expression.replace(/\s+/g, ' ')})`).catch(refusal)
      : value;
    return /\{[^]*\}$/.exec(referred)?.[0];
  }

  /** The rewriter declares parameters and dynamic shared memory through names of its own. */
  private async plainType(type: string, expression?: string): Promise<string> {
    if (!expression || !/^(const )?(warpbench::cpu::|__warpbench_|Parameter\b)/.test(type)) return type;
    const printed = await this.gdb.type(`ptype/mt ${expression}`).catch(refusal);
    const [, whole = type] = /^type = (?:(?:struct|class|union|enum)\b)?([^]*)/.exec(printed) ?? [];
    // A lambda's type has no name.
    return whole.replace(/( : [^{]*)? \{[^]*\}| ?&\s*$/g, '').trim() || 'lambda';
  }
}
