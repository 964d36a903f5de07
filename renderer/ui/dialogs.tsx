import { useState } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import { t } from '../../protocol/i18n';
import { Button } from './controls';
import { FormDialog } from './form-dialog';
import { showModal } from './modal';

export interface Question<Choice extends string> {
  title: string;
  message: string;
  /** Button labels by answer, the main one first. Cancel is added. */
  choices: Record<Choice, string>;
  /** No choice is highlighted and focus starts on Cancel, so that a stray Enter does no harm. */
  risky?: boolean;
  /** In place of Cancel. */
  dismissal?: string;
}

/** Resolves to the chosen key, or undefined when cancelled. */
export function ask<Choice extends string>({
  title,
  message,
  choices,
  risky,
  dismissal = t`Cancel`,
}: Question<Choice>): Promise<Choice | undefined> {
  return showModal<Choice>((close) => (
    <Dialog role="alertdialog" className="popup dialog">
      <Heading slot="title">{title}</Heading>
      <p className="muted">{message}</p>
      <div className="dialog-buttons">
        {(Object.keys(choices) as Choice[]).map((choice, index) => (
          <Button
            key={choice}
            primary={index === 0 && !risky}
            autoFocus={index === 0 && !risky}
            onPress={() => close(choice)}
          >
            {choices[choice]}
          </Button>
        ))}
        <Button autoFocus={risky} onPress={() => close()}>
          {dismissal}
        </Button>
      </div>
    </Dialog>
  ));
}

export interface NamePrompt {
  title: string;
  action: string;
  initial?: string;
  /** If this throws, the dialog shows why and stays open. */
  submit: (name: string) => unknown;
}

function NameDialog({ title, action, initial = '', submit, close }: NamePrompt & { close: (name?: string) => void }) {
  const [name, setName] = useState(initial);
  const trimmed = name.trim();
  return (
    <FormDialog
      title={title}
      action={action}
      submit={trimmed ? () => submit(trimmed) : undefined}
      close={(isSubmitted) => close(isSubmitted ? trimmed : undefined)}
    >
      <input
        className="text-input"
        aria-label={t`Name`}
        autoFocus
        value={name}
        onChange={(event) => setName(event.target.value)}
        // The extension is seldom what changes.
        onFocus={({ target }) => target.setSelectionRange(0, target.value.replace(/(?<=.)\.[^.]*$/, '').length)}
      />
    </FormDialog>
  );
}

/** Resolves to the name that `submit` accepted, or undefined when cancelled. */
export function askForName(prompt: NamePrompt): Promise<string | undefined> {
  return showModal<string>((close) => <NameDialog {...prompt} close={close} />);
}
