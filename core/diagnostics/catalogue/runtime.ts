/** How the errors of CUDA's runtime, driver and libraries look in what a program prints. */
import { t } from '../../../protocol/i18n';
import { pattern, type Entry } from './entry';
import { RUNTIME_ERRORS, type RuntimeError } from './runtime-errors';

const MENTIONS_CUDA = /[Cc]uda|CUDA|GPU|[Gg]pu[A-Z]|\.cuh?\b|[Kk]ernel launch|\bcu[A-Z]\w+/;
/** A name in code, or in a compiler's message about code, is not a failure. */
const NOT_IN_CODE = String.raw`(?<!(?:[=!]= ?|case |return |‘|identifier ["']|value ')\w+)`;
const BEFORE_NUMBER =
  /(?:CUDA|[Cc]uda)[ _]?(?:[Rr]untime |[Dd]river )?(?:API )?(?:[Ee]rror|ERROR|[Ff]ailure)(?:_t)?(?: ?[Cc]ode)?|CUresult|cuda[A-Z]\w+(?:\(\))? (?:returned|failed with)(?: error)?(?: code)?/;

function entryOf({ name, driverName, text, isCommonPhrase, number, also = [], ...entry }: RuntimeError): Entry {
  const words = text.replace(/[()]/g, String.raw`\$&`);
  const match = [
    pattern`cudaError${name}\b${NOT_IN_CODE}`,
    ...(driverName ? [pattern`CUDA_ERROR_${driverName}\b${NOT_IN_CODE}`] : []),
    isCommonPhrase ? pattern`${words}(?:(?<=${MENTIONS_CUDA}.*)|(?=.*${MENTIONS_CUDA}))` : pattern`${words}`,
    ...(number ? [pattern`${BEFORE_NUMBER}[ :=(#]+${String(number)}(?!\w|\.\d)`] : []),
  ];
  return { ...entry, match: [...match, ...also] };
}

export const RUNTIME: Entry[] = [
  ...RUNTIME_ERRORS.map(entryOf),
  {
    code: 'library-not-initialized',
    match: [/(?<library>CU(?:BLAS|SPARSE|SOLVER|DNN))_STATUS_NOT_INITIALIZED/],
    cause: t`{library} has no working handle: it was not created, or creating it failed for want of memory or a driver.`,
    fix: t`Check the result of the Create call, and the free memory with nvidia-smi.`,
  },
  {
    code: 'library-kernel-failed',
    match: [/(?<library>CU(?:BLAS|SPARSE|SOLVER|DNN))_STATUS_EXECUTION_FAILED/, /(?<library>CUFFT)_EXEC_FAILED/],
    cause: t`A kernel of {library} could not run. An earlier kernel may have crashed, or it was given host pointers.`,
    fix: t`Check cudaDeviceSynchronize just before the call, and that its arrays are on the device and large enough.`,
  },
  {
    code: 'blas-argument',
    match: [/On entry to (?<name>\w+) +parameter number +(?<position>\d+) had an illegal value/],
    cause: t`Argument {position} of {name} is out of range, counting as Fortran BLAS does, without a handle.`,
    fix: t`Matrices are stored by column, so a leading dimension must be at least the number of rows.`,
  },
];
