// The plain records in results. Their fields are those of the Rust types, in camel case.

import type { Fraction } from "./fraction.js";

export type ByName<T = Fraction> = Record<string, T>;

/** One face that a die showed. */
export interface Face {
  value: number;
  rerolled: boolean;
  exploded: boolean;
}

/** One die of a roll. `score` is set where successes are counted, `critical` by Roll20's marks. */
export interface Die {
  kind: string;
  faces: Face[];
  value: number;
  kept: boolean;
  score: number | null;
  critical: boolean | null;
  label: string | null;
}

/** A number that a roll adds to its dice. */
export interface Modifier {
  value: Fraction;
  label: string | null;
}

/** One part of a roll. `subtotal` is before its `sign`, and `dice` are places in `Roll.dice`. */
export interface Term {
  kind: string;
  text: string;
  span: [number, number];
  sign: number;
  operator: string | null;
  subtotal: Fraction;
  label: string | null;
  dice: number[];
  terms: Term[];
}

/** The dice that a host must roll next. */
export interface NextDice {
  kind: string;
  count: number;
}

/** How often a total came up, and how often it should have. */
export interface TallyRow {
  total: number;
  observed: number;
  expected: Fraction;
}

/** A chi-squared test of one kind of die. */
export interface Fairness {
  kind: string;
  rolls: number;
  needed: number;
  chiSquared: number;
  pValue: number | null;
  verdict: "too_few_rolls" | "fair" | "suspicious";
}

/** A named feature. A parameter whose default is `null` must be given. */
export interface FeatureInfo {
  name: string;
  title: string;
  edition: string;
  summary: string;
  params: ByName<string | null>;
  rulings: ByName<boolean>;
  source: string;
}

/** The odds of an attack, the first time that it is made. `hit` leaves out crits. */
export interface AttackOdds {
  name: string;
  outcomes: ByName;
  miss: Fraction;
  hit: Fraction;
  crit: Fraction;
}

/** Means over the fight: how often each rule fires, and how much of each counter is spent. */
export interface Usage {
  fires: ByName;
  spent: ByName;
}

/** At most a dozen plain rules of play, the objective under them, and what that loses. */
export interface Card {
  rules: string[];
  objective: string;
  value: Fraction;
  loss: Fraction;
}

/** What is lost by using a feature under a fixed policy. */
export interface RuleOfThumb {
  name: string;
  policy: string;
  loss: Fraction;
}

/** One moment of choice: all that is known then, its chance, and the options. */
export interface Choice {
  round: number | null;
  window: string;
  attack: string | null;
  attackNumber: number | null;
  grantedBy: string | null;
  attacksWaiting: number;
  mode: string | null;
  natural: number | null;
  total: number | null;
  outcome: string | null;
  diceTotal: number | null;
  lowestDice: number[];
  used: string[];
  counters: ByName<number>;
  hp: number | null;
  chance: Fraction | null;
  options: { rules: string[]; worth: Fraction | null }[];
  best: number;
}

/** One build at one point of a sweep. */
export interface SweepRow {
  build: string;
  level?: number | null;
  ac: number | null;
  save?: number | null;
  mode: string | null;
  hp: number | null;
  rounds: number;
  objective: string;
  mean: Fraction;
  perRound: Fraction;
  killChance: Fraction | null;
}

/** Along `axis`, one build moves ahead of another in `measure`, at `value`, which is in `row`. */
export interface Crossing {
  axis: string;
  measure: string;
  overtakes: string;
  overtaken: string;
  row: number;
  value: number | string | null;
}

/** One creature's chance to drop, its mean damage dealt and taken, and what it spends. */
export interface Fate<T = Fraction> {
  name: string;
  isEnemy: boolean;
  drops: T;
  dealt: T;
  taken: T;
  spent: ByName<T>;
}

/** The figures of an encounter, or their standard errors. */
export interface Figures<T = Fraction> {
  win: T;
  anyoneDrops: T;
  stalemate: T;
  meanRounds: T | null;
  creatures: Fate<T>[];
}

/** A combination of a sweep that has no row, and the reason. */
export interface Refusal {
  build: string;
  at: ByName<number | string>;
  reason: string;
}
