/** What can be done with a variable or a watch. */
import { useState } from 'react';
import type { Variable } from '../../../protocol/debug';
import { t } from '../../../protocol/i18n';
import { request } from '../../ipc';
import type { MenuAction } from '../../ui/context-menu';
import { showModal } from '../../ui/modal';
import { addWatch, removeWatch, replaceWatch } from './breakpoints';
import { FormDialog } from '../../ui/form-dialog';
import { viewAsImage } from './pictures';
import { currentLevel, isPaused } from './store';

interface Prompt {
  title: string;
  label: string;
  initial: string;
  submit: (text: string) => unknown;
}

function ExpressionDialog({ title, label, initial, submit, close }: Prompt & { close: () => void }) {
  const [text, setText] = useState(initial);
  return (
    <FormDialog
      className="debug-dialog"
      title={title}
      action={t`Change`}
      submit={text.trim() ? () => submit(text.trim()) : undefined}
      close={() => close()}
    >
      <label>
        {label}
        <input
          className="text-input"
          autoFocus
          spellCheck={false}
          value={text}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
    </FormDialog>
  );
}

const askForExpression = (prompt: Prompt) =>
  showModal((close) => <ExpressionDialog {...prompt} close={() => close()} />);

const editWatch = ({ name }: Variable) =>
  askForExpression({
    title: t`Edit Watch`,
    label: t`Expression`,
    initial: name,
    submit: (text) => replaceWatch(name, text),
  });

const setValue = (expression: string, initial: string) =>
  askForExpression({
    title: t`Set Value`,
    label: expression,
    initial,
    submit: (value) => request('debug.assign', { level: currentLevel(), expression, value }),
  });

/** An action's hint is its key in the list. */
export function variableMenu(variable: Variable, isWatch: boolean): MenuAction[] {
  const { name, value, type, expression, handle } = variable;
  const isPointer = type.includes('*');
  const offered = [
    expression && (isPointer || type.includes(']')) && { title: t`View as Image…`, run: () => viewAsImage(expression) },
    expression &&
      isPointer && {
        title: t`Watch the First 16 Elements`,
        run: () => addWatch(/^\w+$/.test(expression) ? `*${expression}@16` : `*(${expression})@16`),
      },
    expression &&
      !handle &&
      isPaused() && { title: t`Set Value…`, hint: isWatch ? undefined : 'F2', run: () => setValue(expression, value) },
    value && { title: t`Copy Value`, run: () => navigator.clipboard.writeText(value) },
    expression && !isWatch && { title: t`Add to Watch`, run: () => addWatch(expression) },
    isWatch && { title: t`Edit Watch…`, hint: 'F2', run: () => editWatch(variable) },
    isWatch && { title: t`Remove Watch`, hint: 'Delete', run: () => removeWatch(name) },
  ];
  return offered.flatMap((action) => action || []);
}
