// A party against enemies, in one fight or through a day of them.

import type { Build, HeldBuild } from "./builds.js";
import { count, known, seedText, string } from "./convert.js";
import type { Fraction } from "./fraction.js";
import { DayOddsMethods, EncounterOddsMethods } from "./generated/methods.js";
import type { Difficulty, Replay, WhatIf } from "./generated/records.js";
import { type Keywords, type Viewable, ask, viewable, wrappers } from "./held.js";
import type { LimitOptions } from "./limits.js";

/** A build that has `defences`, a sheet, or a name such as "wizard 5" or "6 goblins". */
export type Creature = Build | string;
/** Whom a side attacks. A foe's name serves too. */
export type Focus = "best" | "listed" | "weakest" | "random" | (string & {});

/** The keys of an encounter's file. */
export interface Sides {
  party: readonly Creature[];
  enemies: readonly Creature[];
  name?: string;
  initiative?: "rolled" | "party_first" | "enemies_first" | readonly string[];
  surprised?: "party" | "enemies";
  focus?: Focus | { party?: Focus; enemies?: Focus };
  spread?: "close" | "normal" | "wide";
  death_saves?: boolean;
  /** More enemies, by the round that they come in. */
  waves?: Readonly<Record<number, readonly Creature[]>>;
  rounds?: number;
}

/** The keys of a day's file. */
export interface DayKeys {
  party: readonly Creature[];
  fights: readonly (readonly Creature[] | "short_rest" | "long_rest" | Omit<Sides, "party">)[];
  name?: string;
}

export interface SeedOptions extends LimitOptions {
  seed?: string | number | bigint;
}

function seeded(trials: number, options: SeedOptions): Keywords {
  const { seed = 0, limits } = known(options, "seed", "limits");
  return { trials: count("trials", trials), seed: seedText(seed), limits };
}

/**
 * A party against enemies.
 * @example
 * const fight = new dc.Encounter({ party: ["fighter 3", "cleric 3"], enemies: ["4 goblins"] });
 * assert.equal(fight.difficulty.label, "low");
 * assert.ok(+fight.simulate(500, { seed: 1 }).win > 0.9);
 */
export class Encounter {
  readonly #keys: unknown;

  constructor(sides: Sides) {
    this.#keys = ask("encounter", { keys: sides });
  }

  static fromToml(text: string): Encounter {
    return new Encounter(ask("encounter_from_toml", { text: string("text", text) }) as Sides);
  }

  toToml(): string {
    return ask("encounter_to_toml", { keys: this.#keys }) as string;
  }

  /** The book's label for it, with its XP and the party's budgets. */
  get difficulty(): Difficulty & Viewable {
    return viewable("difficulty", ask("difficulty", { keys: this.#keys }) as Difficulty);
  }

  /** The exact odds. A fight that is too large is refused; `simulate` may then serve. */
  solve(options: LimitOptions = {}): EncounterOdds {
    return ask("solve_encounter", {
      keys: this.#keys,
      ...known(options, "limits"),
    }) as EncounterOdds;
  }

  /** The means of so many fights, played with seeded dice. */
  simulate(trials = 10_000, options: SeedOptions = {}): EncounterOdds {
    return ask("simulate_encounter", {
      keys: this.#keys,
      ...seeded(trials, options),
    }) as EncounterOdds;
  }

  /** The same dice under other assumptions about spread, focus and surprise. */
  whatIf(trials = 2_000, options: SeedOptions = {}): WhatIf & Viewable {
    return viewable(
      "what_if",
      ask("what_if", { keys: this.#keys, ...seeded(trials, options) }) as WhatIf,
    );
  }

  /** One fight, told turn by turn with each roll. */
  replay(seed: string | number | bigint = 0): Replay & Viewable {
    return viewable("replay", ask("replay", { keys: this.#keys, seed: seedText(seed) }) as Replay);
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

/**
 * Fights and rests, through which hit points, Hit Dice, slots and uses carry over.
 * @example
 * const day = new dc.Day({ party: ["fighter 4", "cleric 4"], fights: [["2 goblins"], "short_rest", ["ogre"]] });
 * assert.equal(day.simulate(100).fights.length, 2);
 */
export class Day {
  readonly #keys: unknown;

  constructor(keys: DayKeys) {
    this.#keys = ask("day", { keys });
  }

  static fromToml(text: string): Day {
    return new Day(ask("day_from_toml", { text: string("text", text) }) as DayKeys);
  }

  toToml(): string {
    return ask("day_to_toml", { keys: this.#keys }) as string;
  }

  /** The means of so many days, played with seeded dice. */
  simulate(trials = 10_000, options: SeedOptions = {}): DayOdds {
    return ask("simulate_day", { keys: this.#keys, ...seeded(trials, options) }) as DayOdds;
  }
}

/** How a `Day` ends. */
export class DayOdds extends DayOddsMethods {
  static {
    wrappers.DayOdds = (handle): DayOdds => new DayOdds(handle);
  }

  /** Each fight, given that it is reached. Rests are not counted. */
  get fights(): EncounterOdds[] {
    const length = this.call("fight_count") as number;
    return Array.from({ length }, (_, index) => this.call("fight", { index }) as EncounterOdds);
  }
}

export interface HowManyOptions extends SeedOptions {
  /** The least chance to win. */
  win?: number;
  /** The greatest chances that anyone drops, and that anyone dies. */
  anyoneDrops?: number;
  anyoneDies?: number;
  trials?: number;
  /** An encounter's other keys. With `enemies`, the monsters join those. */
  keys?: Partial<Omit<Sides, "party">>;
}

/**
 * The most of one monster that keeps the risk within its bounds.
 * @example
 * assert.ok(dc.howMany(["fighter 3", "cleric 3"], "goblin", { anyoneDies: 0.1, trials: 200 }) > 2);
 */
export function howMany(
  party: readonly Creature[],
  monster: Creature,
  options: HowManyOptions,
): number {
  const { win, anyoneDrops, anyoneDies, trials = 2_000, keys, ...rest } = options;
  const risk = { win, anyone_drops: anyoneDrops, anyone_dies: anyoneDies };
  return ask("how_many", {
    keys: { party, enemies: [], ...keys },
    monster,
    risk,
    ...seeded(trials, rest),
  }) as number;
}

/**
 * The challenge rating of monsters in the SRD that deal and take about as much as this one.
 * @example
 * assert.equal(`${dc.estimateChallenge("ogre")}`, "2");
 */
export function estimateChallenge(monster: Creature): Fraction {
  return ask("estimate_challenge", { monster }) as Fraction;
}

/**
 * The build that a name stands for.
 * @example
 * assert.equal(dc.creature("wizard 5").level, 5);
 */
export function creature(name: string): Build {
  return (ask("creature", { name: string("name", name) }) as HeldBuild).call("keys") as Build;
}
