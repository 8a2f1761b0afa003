// Solved builds.

import { type Build, type Target, buildJson, plainTarget } from "./builds.js";
import { count, json, known } from "./convert.js";
import { type Dist, derived } from "./dist.js";
import { type Fraction, fraction } from "./fraction.js";
import { Handle } from "./handle.js";
import * as native from "./native.js";
import type {
  AttackOdds,
  ByName,
  Card,
  Choice,
  Crossing,
  Refusal,
  RuleOfThumb,
  SweepRow,
  Usage,
} from "./reports.js";
import { type LimitOptions, Shown, fractions, report } from "./results.js";

export type Mode = "normal" | "advantage" | "disadvantage" | "elven_accuracy";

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
  mode?: Mode;
  objective?: "damage" | "kill";
}

type Axis = "level" | "ac" | "save" | "hp" | "rounds" | "mode";

export type SweepOptions = Omit<Overrides, Axis> & {
  [Name in Axis]?: Overrides[Name] | readonly NonNullable<Overrides[Name]>[];
};

const OVERRIDES = ["target", "level", "ac", "save", "hp", "mode", "limits"] as const;

function request(build: Build, { target, limits, ...rest }: Overrides): [string, string, string] {
  const aim = { [Array.isArray(target) ? "targets" : "target"]: plainTarget(target) };
  return [buildJson(build), json({ ...aim, ...rest }), json(limits)];
}

/**
 * Solves a build for its best play.
 * @example
 * const swing = { target: { ac: 16 }, attacks: [{ to_hit: 7, damage: "1d6+4" }] };
 * assert.equal(`${dc.analyze(swing).mean}`, "187/40");
 */
export function analyze(build: Build, overrides: Overrides = {}): Analysis {
  const asked = request(build, known(overrides, ...OVERRIDES, "rounds", "objective"));
  return new Analysis(Handle.now(() => native.Analysis.solve(...asked)));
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
  const asked = request(build, known(overrides, ...OVERRIDES));
  return new RoundsToKill(Handle.now(() => native.RoundsToKill.solve(...asked)));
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
  const aimed = (build: Build): unknown => {
    const [own, overrides] = request(build, { target, objective });
    return JSON.parse(native.build_with(own, overrides));
  };
  const asked = [json({ builds: [builds].flat().map(aimed), ...axes }), json(limits)] as const;
  return new SweepTable(Handle.now(() => native.SweepTable.run(...asked)));
}

/** A build under its best policy. All but the mean is worked out when it is first asked for. */
export class Analysis extends Shown {
  /** @internal */
  override get native(): native.Analysis {
    return super.native as native.Analysis;
  }

  /** The mean damage over all the rounds. */
  get mean(): Fraction {
    return fraction(this.native.mean());
  }

  get perRound(): Fraction {
    return fraction(this.native.per_round());
  }

  /** The distribution of the damage over all the rounds. */
  get dist(): Dist {
    return derived(() => this.native.dist());
  }

  /** The chance to deal the target's hit points within the rounds. */
  get killChance(): Fraction {
    return fraction(this.native.kill_chance());
  }

  /** The distribution of the number of targets that fall. */
  get kills(): Dist {
    return derived(() => this.native.kills());
  }

  /** What in the build has a meaning, though perhaps not the one that was meant. */
  get notes(): string[] {
    return this.native.notes();
  }

  /** Every ruling in force. */
  get rulings(): ByName<boolean> {
    return fractions(this.native.rulings()) as ByName<boolean>;
  }

  get attacks(): AttackOdds[] {
    return report(this.native.attacks()) as AttackOdds[];
  }

  get policy(): Policy {
    return new Policy(Handle.now(() => this.native.policy()));
  }

  get usage(): Usage {
    return report(this.native.usage()) as Usage;
  }

  /** The mean damage of each round, over the whole day. */
  get byRound(): Fraction[] {
    return fractions(this.native.by_round()) as Fraction[];
  }

  /** The mean damage of each attack, rider and feature that deals any. */
  get bySource(): ByName {
    return fractions(this.native.by_source()) as ByName;
  }

  card(): Card {
    return report(this.native.card()) as Card;
  }

  /** For each feature, rider and rule, the objective with it less that without it. */
  worth(): ByName {
    return fractions(this.native.worth()) as ByName;
  }

  rulesOfThumb(): RuleOfThumb[] {
    return report(this.native.rules_of_thumb()) as RuleOfThumb[];
  }
}

/** How long a build takes to bring its target down. */
export class RoundsToKill extends Shown {
  /** @internal */
  override get native(): native.RoundsToKill {
    return super.native as native.RoundsToKill;
  }

  /** `null` unless the chance of `never` is 0. */
  get mean(): Fraction | null {
    const mean = this.native.mean();
    return mean === undefined ? null : fraction(mean);
  }

  /** The chance that the target never falls. */
  get never(): Fraction {
    return fraction(this.native.never());
  }

  get notes(): string[] {
    return this.native.notes();
  }

  get rulings(): ByName<boolean> {
    return fractions(this.native.rulings()) as ByName<boolean>;
  }

  get policy(): Policy {
    return new Policy(Handle.now(() => this.native.policy()));
  }

  /** The chance that the target has fallen by the end of this round. */
  byRound(round: number): Fraction {
    return fraction(this.native.by_round(count("round", round)));
  }

  /** `byRound` for each round from 1 to `last`. */
  byRounds(last: number): Fraction[] {
    return fractions(this.native.by_rounds(count("last", last))) as Fraction[];
  }
}

/**
 * The choices that come up under best play. Each is worked out as it is read.
 * @example
 * const { policy } = dc.analyze({ ...dc.Build.preset("rogue_2024"), level: 5 });
 * assert.match(policy.sentences.join(), /Sneak Attack/);
 */
export class Policy extends Shown {
  /** @internal */
  override get native(): native.Policy {
    return super.native as native.Policy;
  }

  /** The choices summed up for a player. */
  get sentences(): string[] {
    return this.native.sentences();
  }

  get length(): number {
    return this.native.count();
  }

  get(index: number): Choice | null {
    return report(this.native.choice(count("index", index))) as Choice | null;
  }

  *[Symbol.iterator](): Iterator<Choice> {
    for (let index = 0, choice; (choice = this.get(index)); index++) yield choice;
  }
}

interface SweepReport {
  axes: string[];
  rows: SweepRow[];
  refused: Refusal[];
  crossings: Crossing[];
  rulings: ByName<ByName<boolean>>;
  notes?: string[];
}

/** The rows of a sweep, build by build, and the points where builds cross. */
export class SweepTable extends Shown {
  /** @internal */
  override get native(): native.SweepTable {
    return super.native as native.SweepTable;
  }
  readonly #report = report(this.native.report()) as SweepReport;
  readonly axes: string[] = this.#report.axes;
  readonly rows: SweepRow[] = this.#report.rows;
  readonly refused: Refusal[] = this.#report.refused;
  readonly crossings: Crossing[] = this.#report.crossings;
  readonly rulings: ByName<ByName<boolean>> = this.#report.rulings;
  readonly notes: string[] = this.#report.notes ?? [];
}
