import { addBuildCommand } from './commands/build';
import { addCheckCommand } from './commands/check';
import { addCompareCommand } from './commands/compare';
import { addDisassembleCommand } from './commands/disassemble';
import { addDoctorCommand } from './commands/doctor';
import { addExplainCommand } from './commands/explain';
import { addExportCommand } from './commands/export';
import { addImportCommand } from './commands/import';
import { addLabCommand } from './commands/lab';
import { addNewCommand } from './commands/new';
import { addOccupancyCommand } from './commands/occupancy';
import { addOpenCommand } from './commands/open';
import { addRunCommand } from './commands/run';
import { addSanitizeCommand } from './commands/sanitize';
import { addServeCommand } from './commands/serve';
import { addTraceCommand } from './commands/trace';
import { addProfileCommand } from './commands/profile';
import { addRemoteCommand } from './commands/remote';
import { addTuneCommand } from './commands/tune';
import { emptyProgram } from './empty-program';

export const program = emptyProgram();
for (const add of [
  addOpenCommand,
  addNewCommand,
  addBuildCommand,
  addCheckCommand,
  addDisassembleCommand,
  addRunCommand,
  addCompareCommand,
  addLabCommand,
  addTuneCommand,
  addOccupancyCommand,
  addSanitizeCommand,
  addTraceCommand,
  addProfileCommand,
  addRemoteCommand,
  addServeCommand,
  addDoctorCommand,
  addExplainCommand,
  addImportCommand,
  addExportCommand,
])
  add(program);
