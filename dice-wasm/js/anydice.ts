// AnyDice programs.

import { known, string } from "./convert.js";
import type { Dist } from "./dist.js";
import { AnyDiceResultMethods } from "./generated/methods.js";
import { ask, restoring, wrappers } from "./held.js";
import type { LimitOptions } from "./limits.js";

/** What one `output` statement gave. `dist` is `null` for the empty die. */
export interface Output {
  name: string;
  dist: Dist | null;
}

/**
 * Runs a program in the language of AnyDice.
 * @example
 * const [stat] = dc.anydice('output [highest 3 of 4d6] named "stat"').outputs;
 * assert.deepEqual([stat.name, stat.dist.mode], ["stat", 13]);
 */
export function anydice(program: string, options: LimitOptions = {}): AnyDiceResult {
  return ask("anydice", {
    program: string("program", program),
    ...known(options, "limits"),
  }) as AnyDiceResult;
}

/** The outputs of a program, and the notes on it. */
export class AnyDiceResult extends AnyDiceResultMethods {
  static {
    wrappers.AnyDiceResult = (handle): AnyDiceResult => new AnyDiceResult(handle);
  }

  readonly outputs: Output[] = (this.call("names") as [string, boolean][]).map(
    ([name, hasFaces], index) => ({
      name,
      dist: hasFaces ? (this.call("dist", { index }) as Dist) : null,
    }),
  );

  /** The result that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): AnyDiceResult {
    return ask("restore_anydiceresult", restoring(saved, options)) as AnyDiceResult;
  }
}
