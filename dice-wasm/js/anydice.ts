// AnyDice programs.

import { json, known, string } from "./convert.js";
import { Dist } from "./dist.js";
import { Handle } from "./handle.js";
import * as native from "./native.js";
import { type LimitOptions, Shown, report, restoring } from "./results.js";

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
  const limits = json(known(options, "limits").limits);
  return new AnyDiceResult(
    Handle.now(() => native.AnyDiceResult.run(string("program", program), limits)),
  );
}

/** The outputs of a program, and the notes on it. */
export class AnyDiceResult extends Shown {
  /** @internal */
  override get native(): native.AnyDiceResult {
    return super.native as native.AnyDiceResult;
  }

  readonly outputs: Output[] = (report(this.native.outputs()) as [string, boolean][]).map(
    ([name, hasFaces], index) => ({
      name,
      dist: hasFaces ? new Dist(new Handle(() => this.native.dist(index))) : null,
    }),
  );

  /** Where the program leans on a quirk of the site, or was cut short by its depth limit. */
  readonly notes: string[] = this.native.notes();

  /** The result that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): AnyDiceResult {
    return new AnyDiceResult(
      Handle.now(() => native.AnyDiceResult.restore(...restoring(saved, options))),
    );
  }

  save(): string {
    return this.native.save();
  }
}
