import { t } from '../../../protocol/i18n';
import type { FieldState } from '../../../protocol/project';
import { PROPERTIES, type PropertyKey } from '../../../protocol/properties';
import { listParts, type WrittenValue } from '../../../protocol/property-types';
import { Select } from '../../ui/select';
import { asNumber, DraftInput } from './draft-input';
import { effective, FieldRow, type RowTools } from './field-row';
import { PackagePicks } from './package-picks';
import type { Edit } from './use-page';

interface ControlProps extends RowTools {
  name: PropertyKey;
  state: FieldState<WrittenValue>;
  write: (value: WrittenValue | undefined) => Promise<void>;
}

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

function parseAssignments(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^(.*?)\s*=\s*(.*)$/.exec(line) ?? [];
      if (name === undefined) throw new Error(t`Write each line as NAME=value.`);
      return [name, value];
    }),
  );
}

/** One entry a line, below those that are inherited. */
function CollectionControl({ name, state, write, onProblem, report }: ControlProps) {
  const { label, type } = PROPERTIES[name];
  const entriesOf = (value: WrittenValue | undefined) =>
    type.kind === 'map' ? Object.entries(value ?? {}).map((entry) => entry.join('=')) : listParts(value).items;
  const { replaces } = listParts(state.own);
  const inherited = state.inherited.filter(({ from }) => from !== 'Default');
  const writeLines = (lines: string[], replace = replaces) => {
    if (replace) return write({ replace: lines });
    return write(lines.length === 0 ? undefined : type.kind === 'map' ? parseAssignments(lines) : lines);
  };
  const defaults = inherited.length === 0 ? entriesOf(state.inherited[0]?.value).join(', ') : '';
  return (
    <div className="collection">
      {name === 'packages' && (
        <PackagePicks
          own={entriesOf(state.own)}
          inherited={replaces ? [] : inherited.flatMap(({ value }) => entriesOf(value))}
          onChange={(entries) => report(writeLines(entries))}
        />
      )}
      {inherited.flatMap(({ value, from }) =>
        entriesOf(value).map((entry, index) => (
          <div key={`${from}:${index}`} className="inherited-entry" data-replaced={replaces || undefined}>
            <code className="truncate">{entry}</code>
            <span>{from}</span>
          </div>
        )),
      )}
      <DraftInput
        label={label}
        multiline
        className="code"
        placeholder={defaults || (type.kind === 'map' ? t`NAME=value, one a line` : t`One entry a line`)}
        text={entriesOf(state.own).join('\n')}
        write={(text) => writeLines(linesOf(text))}
        onProblem={onProblem}
      />
      {type.kind === 'list' && (inherited.length > 0 || replaces) && (
        <label className="check">
          <input
            type="checkbox"
            checked={!replaces}
            onChange={() => report(writeLines(entriesOf(state.own), !replaces))}
          />
          {t`Keep inherited entries`}
        </label>
      )}
    </div>
  );
}

function Control(props: ControlProps) {
  const { name, state, write, onProblem, report } = props;
  const { label, type } = PROPERTIES[name];
  const value = effective(state);
  if (type.kind === 'list' || type.kind === 'map') return <CollectionControl {...props} />;
  if (type.kind === 'boolean') {
    return (
      <label className="check">
        <input
          type="checkbox"
          aria-label={label}
          checked={value === true}
          onChange={() => report(write(value !== true))}
        />
        {value ? t`Yes` : t`No`}
      </label>
    );
  }
  const text = typeof value === 'object' ? '' : String(value);
  if (type.kind === 'choice') {
    return (
      <Select
        label={label}
        value={text}
        options={type.choices.map((choice) => ({ value: choice }))}
        onChange={(choice) => report(write(choice))}
      />
    );
  }
  const parse = (typed: string) =>
    typed.trim() === '' ? undefined : type.kind === 'integer' ? asNumber(typed) : typed.trim();
  return (
    <DraftInput
      label={label}
      className={type.kind === 'integer' ? 'number' : ''}
      text={text}
      write={(typed) => write(parse(typed))}
      onProblem={onProblem}
    />
  );
}

export function PropertyRow({ name, state, edit }: { name: PropertyKey; state: FieldState<WrittenValue>; edit: Edit }) {
  const { label, help } = PROPERTIES[name];
  const write = (value: WrittenValue | undefined) => edit(name.split('.'), value);
  return (
    <FieldRow label={label} help={help} name={name} state={state} reset={() => write(undefined)}>
      {(tools) => <Control name={name} state={state} write={write} {...tools} />}
    </FieldRow>
  );
}
