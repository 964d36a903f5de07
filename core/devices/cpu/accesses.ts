/** How a kernel's uses of memory are described, in the search for lanes that must keep in step. */
import type { Declaration } from '../../source/declarations';

export interface Access {
  kind: 'read' | 'write' | 'atomic';
  /** The name of the `__shared__` variable, or the position of the kernel's parameter. */
  memory: string;
  isGlobal?: boolean;
  /** The tokens that choose the element, with each local named for its declaration. */
  index: string[];
  /** The index is one variable that is a multiple of the thread's, as in a tree. */
  isStrided: boolean;
  /** The first token of the statement. */
  statement: number;
  /** The innermost `if (name == number)` around it that lets one lane of a warp through. */
  only?: { statement: number; name: string; value: string };
}

/** `earlier` can come before `later`, in the same memory and with no barrier between. One of them changes it. */
export type Pair = [earlier: Access, later: Access];

export interface SharedFacts {
  /** Device functions by name. */
  functions: Map<string, Declaration[]>;
  /** Shared variables outside functions, and the classes and functions that hand out dynamic shared memory. */
  outerNames: string[];
}
