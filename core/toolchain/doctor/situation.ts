import { t } from '../../../protocol/i18n';
import { choicesFile, readChoices } from '../choices';
import type { Finding } from '../../../protocol/doctor';
import { asUserError } from '../../user-error';
import { findGraphics, missingDriverFault } from '../gpus';
import { Inventory } from '../inventory';
import { select } from '../selection';
import { selectionFindings, type Situation } from './findings';

export interface Assessment extends Situation {
  inventory: Inventory;
  findings: Finding[];
}

/** What a build would use, and what is wrong with it. Unlike a build, it carries on past choices that it cannot read. */
export async function assess(projectFolder: string, { askDriver = false } = {}): Promise<Assessment> {
  const findings: Finding[] = [];
  const choices = await readChoices().catch((error: unknown) => {
    const known = asUserError(error);
    if (!known) throw error;
    const message = t`Nothing can be built, because your toolchain choices cannot be used. ${known.message}`;
    const fix = t`Choose again, or correct or delete ${choicesFile()}.`;
    findings.push({ severity: 'error', code: 'invalid-choices', message, fix });
    return {};
  });
  const inventory = new Inventory(projectFolder, choices);
  const graphics = await findGraphics(inventory.environment, { refresh: askDriver });
  if (graphics.gpus.length === 0) graphics.fault ??= missingDriverFault();
  const situation = { choices, graphics, selection: await select(inventory, graphics) };
  return { ...situation, inventory, findings: [...findings, ...selectionFindings(situation)] };
}
