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
export { Build, type Target, features, monster, monsters, presets } from "./builds.js";
export { type Chart, chart } from "./chart.js";
export type { Exact } from "./convert.js";
export { Dist, Joint } from "./dist.js";
export { Encounter, EncounterOdds, type Focus, type Sides } from "./encounter.js";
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
export type { Summary } from "./held.js";
export { Limits } from "./limits.js";
export type * from "./generated/records.js";
export { Message, Roller, type RollerOptions, Tally } from "./roller.js";
