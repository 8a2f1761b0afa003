// Two sides that fight until one is out.

import type { Build } from "./builds.js";
import { count, known, seedText } from "./convert.js";
import type { Fraction } from "./fraction.js";
import { EncounterOddsMethods } from "./generated/methods.js";
import { ask, wrappers } from "./held.js";
import type { LimitOptions } from "./limits.js";

export type Focus = "listed" | "weakest" | "random";

export interface Sides {
  /** Builds that have `defences`. */
  party: readonly Build[];
  enemies: readonly Build[];
  initiative?: "rolled" | "party_first" | "enemies_first";
  focus?: Focus | { party?: Focus; enemies?: Focus };
}

/**
 * A party against enemies.
 * @example
 * const party = [{ ...dc.Build.preset("fighter_2024"), level: 3 }];
 * assert.equal(new dc.Encounter({ party, enemies: [dc.monster("ogre")] }).solve().win.toFixed(2), "0.50");
 */
export class Encounter {
  readonly #keys: unknown;

  constructor(sides: Sides) {
    this.#keys = ask("encounter", { keys: sides });
  }

  /** The exact odds. A fight that is too large is refused; `simulate` may then serve. */
  solve(options: LimitOptions = {}): EncounterOdds {
    return ask("solve_encounter", {
      keys: this.#keys,
      ...known(options, "limits"),
    }) as EncounterOdds;
  }

  /** The means of so many fights, played with seeded dice. */
  simulate(
    trials = 10_000,
    options: LimitOptions & { seed?: string | number | bigint } = {},
  ): EncounterOdds {
    const { seed = 0, limits } = known(options, "seed", "limits");
    const asked = {
      keys: this.#keys,
      trials: count("trials", trials),
      seed: seedText(seed),
      limits,
    };
    return ask("simulate_encounter", asked) as EncounterOdds;
  }

  /** The exact chance to fell the one enemy by each round, if it never strikes back. */
  killByRounds(last: number, options: LimitOptions = {}): Fraction[] {
    const asked = { keys: this.#keys, last: count("last", last), ...known(options, "limits") };
    return ask("kill_by_rounds", asked) as Fraction[];
  }
}

/** How an `Encounter` ends. */
export class EncounterOdds extends EncounterOddsMethods {
  static {
    wrappers.EncounterOdds = (handle): EncounterOdds => new EncounterOdds(handle);
  }
}
