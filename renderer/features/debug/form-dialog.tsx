import { useState, type ReactNode } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import { t } from '../../../protocol/i18n';
import { errorMessage } from '../../ipc';
import { Button } from '../../ui/controls';

interface FormDialogProps {
  title: string;
  action: string;
  /** Undefined while the form is not valid. If it throws, the dialog shows why and stays open. */
  submit?: () => unknown;
  close: () => void;
  children: ReactNode;
}

export function FormDialog({ title, action, submit, close, children }: FormDialogProps) {
  const [problem, setProblem] = useState('');
  const trySubmit = async () => {
    try {
      await submit?.();
      close();
    } catch (error) {
      setProblem(errorMessage(error));
    }
  };
  return (
    <Dialog className="popup dialog debug-dialog">
      <Heading slot="title">{title}</Heading>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (submit) void trySubmit();
        }}
      >
        {children}
        {problem && (
          <p role="alert" className="error-text">
            {problem}
          </p>
        )}
        <div className="dialog-buttons">
          <Button primary type="submit" isDisabled={!submit}>
            {action}
          </Button>
          <Button onPress={close}>{t`Cancel`}</Button>
        </div>
      </form>
    </Dialog>
  );
}
