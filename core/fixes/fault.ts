import type { Diagnostic, QuickFix } from '../../protocol/diagnostic';
import type { PreparedBuild } from '../build/prepare';
import type { Unit } from '../build/step';

/** A diagnostic that the catalogue knows. */
interface Fault {
  diagnostic: Diagnostic;
  /** What the catalogue read from its message. */
  details: Record<string, string>;
  /** What was being compiled. A link has none. */
  unit?: Unit;
}

/** Offers nothing unless it can tell that the change will help. */
export type Fixer = (fault: Fault, build: PreparedBuild) => QuickFix[] | Promise<QuickFix[]>;

export const cudaUnits = ({ context }: PreparedBuild): Unit[] =>
  context.units.filter(({ language }) => language === 'cuda');
