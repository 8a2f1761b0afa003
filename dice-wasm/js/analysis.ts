// Solved builds.

import { type Build, type Target, held } from "./builds.js";
import { count, known } from "./convert.js";
import type { Fraction } from "./fraction.js";
import {
  AnalysisMethods,
  PolicyMethods,
  RoundsToKillMethods,
  SweepTableMethods,
} from "./generated/methods.js";
import type * as records from "./generated/records.js";
import { type Held, ask, wrappers } from "./held.js";
import type { LimitOptions } from "./limits.js";

/** These take the place of the build's own. */
export interface Overrides extends LimitOptions {
  /** A target, a monster, or a list of several. */
  target?: Target | readonly Target[];
  level?: number;
  ac?: number;
  /** The target's bonus to every save. */
  save?: number;
  hp?: number;
  rounds?: number;
  /** For every attack roll. */
  mode?: records.Mode;
  objective?: records.Objective;
}

type Axis = "level" | "ac" | "save" | "hp" | "rounds" | "mode";

export type SweepOptions = Omit<Overrides, Axis> & {
  [Name in Axis]?: Overrides[Name] | readonly NonNullable<Overrides[Name]>[];
};

const OVERRIDES = ["target", "level", "ac", "save", "hp", "mode", "limits"] as const;

function solved(question: string, build: Build, { limits, ...overrides }: Overrides): unknown {
  return (held(build).call("overridden", { overrides }) as Held).call(question, { limits });
}

/**
 * Solves a build for its best play.
 * @example
 * const swing = { target: { ac: 16 }, attacks: [{ to_hit: 7, damage: "1d6+4" }] };
 * assert.equal(`${dc.analyze(swing).mean}`, "187/40");
 */
export function analyze(build: Build, overrides: Overrides = {}): Analysis {
  return solved(
    "analyze",
    build,
    known(overrides, ...OVERRIDES, "rounds", "objective"),
  ) as Analysis;
}

/**
 * The rounds that a build takes to deal its target's hit points, playing for the fewest.
 * @example
 * assert.equal(`${dc.roundsToKill({ attacks: [{ to_hit: 0, damage: 10 }] }, { ac: 11, hp: 30 }).mean}`, "6");
 */
export function roundsToKill(
  build: Build,
  overrides: Omit<Overrides, "rounds" | "objective"> = {},
): RoundsToKill {
  return solved("rounds_to_kill", build, known(overrides, ...OVERRIDES)) as RoundsToKill;
}

/**
 * Solves every build at every combination of the given values.
 * @example
 * const plain = { name: "plain", attacks: [{ to_hit: 7, damage: "1d8+4" }] };
 * const power = { name: "power", attacks: [{ to_hit: 2, damage: "1d8+14" }] };
 * assert.equal(dc.sweep([plain, power], { ac: [18, 19, 20] }).crossings[0].value, 19);
 */
export function sweep(builds: Build | readonly Build[], options: SweepOptions = {}): SweepTable {
  const { target, objective, limits, ...axes } = known(
    options,
    ...OVERRIDES,
    "rounds",
    "objective",
  );
  const overrides = { target, objective };
  return ask("sweep", { builds: [builds].flat(), axes, overrides, limits }) as SweepTable;
}

/** A build under its best policy. All but the mean is worked out when it is first asked for. */
export class Analysis extends AnalysisMethods {
  static {
    wrappers.Analysis = (handle): Analysis => new Analysis(handle);
  }

  get policy(): Policy {
    return this.call("policy") as Policy;
  }

  /** For each feature, rider and rule, the objective with it less that without it. */
  worth(): Record<string, Fraction> {
    return this.call("worth") as Record<string, Fraction>;
  }
}

/** How long a build takes to bring its target down. */
export class RoundsToKill extends RoundsToKillMethods {
  static {
    wrappers.RoundsToKill = (handle): RoundsToKill => new RoundsToKill(handle);
  }

  get policy(): Policy {
    return this.call("policy") as Policy;
  }

  /** `byRound` for each round from 1 to `last`. */
  byRounds(last: number): Fraction[] {
    return this.call("by_rounds", { last: count("last", last) }) as Fraction[];
  }
}

/**
 * The choices that come up under best play. Each is worked out as it is read.
 * @example
 * const { policy } = dc.analyze({ ...dc.Build.preset("rogue_2024"), level: 5 });
 * assert.match(policy.sentences.join(), /Sneak Attack/);
 */
export class Policy extends PolicyMethods {
  static {
    wrappers.Policy = (handle): Policy => new Policy(handle);
  }

  get length(): number {
    return this.call("count") as number;
  }

  get(index: number): records.Choice | null {
    return this.call("choice", { index: count("index", index) }) as records.Choice | null;
  }

  *[Symbol.iterator](): Iterator<records.Choice> {
    for (let index = 0, choice; (choice = this.get(index)); index++) yield choice;
  }
}

/** The rows of a sweep, build by build, and the points where builds cross. */
export class SweepTable extends SweepTableMethods {
  static {
    wrappers.SweepTable = (handle): SweepTable => new SweepTable(handle);
  }

  readonly #record = this.call("record") as records.SweepTable;
  readonly axes = this.#record.axes;
  readonly rows = this.#record.rows;
  readonly refused = this.#record.refused;
  readonly crossings = this.#record.crossings;
  readonly rulings = this.#record.rulings;
  readonly notes = this.#record.notes;
}
