import { createElement, Fragment, type ReactElement, type ReactNode } from 'react';
import { messageParts, type plural } from '../../protocol/i18n';

/** A message with elements in it: rich`Press ${<kbd>F5</kbd>} to run.` */
export const rich = (texts: TemplateStringsArray, ...values: (ReactNode | ReturnType<typeof plural>)[]): ReactElement =>
  createElement(Fragment, null, ...messageParts<ReactNode>(texts, values));
