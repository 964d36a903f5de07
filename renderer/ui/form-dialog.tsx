import { useState, type ReactNode } from 'react';
import { Dialog, Heading } from 'react-aria-components';
import { t } from '../../protocol/i18n';
import { errorMessage } from '../ipc';
import { Button } from './controls';

interface FormDialogProps {
  title: string;
  action: string;
  /** Undefined while the form is not valid. If it throws, the dialog shows why and stays open. */
  submit?: () => unknown;
  /** Told whether the form was submitted. */
  close: (isSubmitted: boolean) => void;
  className?: string;
  children: ReactNode;
}

export function FormDialog({ title, action, submit, close, className = '', children }: FormDialogProps) {
  const [problem, setProblem] = useState('');
  const trySubmit = async () => {
    try {
      await submit?.();
      close(true);
    } catch (error) {
      setProblem(errorMessage(error));
    }
  };
  return (
    <Dialog className={`popup dialog ${className}`}>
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
          <Button onPress={() => close(false)}>{t`Cancel`}</Button>
        </div>
      </form>
    </Dialog>
  );
}
