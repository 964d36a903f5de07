import { t, tAs } from '../../protocol/i18n';

const TITLES = new Map([
  ['link', tAs('step')`link`],
  ['device link', t`device link`],
  ['archive', tAs('step')`archive`],
  ['preprocess', t`preprocess`],
  ['host compile', t`host compile`],
  ['CPU runtime (header)', t`CPU runtime (header)`],
  ['CPU runtime (engine)', t`CPU runtime (engine)`],
  ['CPU runtime (api)', t`CPU runtime (api)`],
  ['CPU runtime (sanitizer)', t`CPU runtime (sanitizer)`],
  ['CPU runtime (no sanitizer)', t`CPU runtime (no sanitizer)`],
  ['launch guard', t`launch guard`],
  ['tracer', t`tracer`],
  ['tracer (link)', t`tracer (link)`],
  ['Lab host', t`Lab host`],
  ['Lab host (link)', t`Lab host (link)`],
]);

/** For a person. The label of a step or a phase is the same in every language, since code and `--json` go by it. */
export const stepTitle = (label: string): string => TITLES.get(label) ?? label;
