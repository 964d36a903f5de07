import { InvalidArgumentError } from 'commander';
import { t } from '../protocol/i18n';

/** A parser for an option's value. */
export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      most < Infinity
        ? t`Expected a whole number from ${least} to ${most}.`
        : t`Expected a whole number from ${least}.`,
    );
  };
}
