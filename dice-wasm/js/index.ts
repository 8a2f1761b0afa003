// All that is public.

export {
  Analysis,
  Policy,
  RoundsToKill,
  SweepTable,
  analyze,
  roundsToKill,
  sweep,
} from "./analysis.js";
export type { Overrides, SweepOptions } from "./analysis.js";
export { AnyDiceResult, type Output, anydice } from "./anydice.js";
export { Build, type Target, features, presets } from "./builds.js";
export { type EditionOptions, loadMonsters, monster, monsters } from "./monsters.js";
export { Play, type PlayOptions, RerollPlay, bestPlay } from "./play.js";
export { type Chart, chart } from "./chart.js";
export type { Exact } from "./convert.js";
export { type Comparison, Dist, Joint, Words } from "./dist.js";
export {
  Day,
  DayOdds,
  Encounter,
  EncounterOdds,
  creature,
  estimateChallenge,
  howMany,
} from "./encounter.js";
export type { Creature, DayKeys, Focus, HowManyOptions, SeedOptions, Sides } from "./encounter.js";
export { Fraction } from "./fraction.js";
export { DiceError, type ErrorKind, withProgress } from "./host.js";
export {
  Expr,
  type ParseOptions,
  Roll,
  type Variables,
  dist,
  parse,
  variables,
} from "./notation.js";
export { Deck, Measure, Pool, chain, fold, odds, pool } from "./pools.js";
export { type Summary, type Viewable, needsMonsters } from "./held.js";
export { Limits } from "./limits.js";
export type * from "./generated/records.js";
export { Message, Roller, type RollerOptions, Tally } from "./roller.js";
