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
export type { Mode, Overrides, SweepOptions } from "./analysis.js";
export { AnyDiceResult, type Output, anydice } from "./anydice.js";
export { Build, type Target, features, monster, monsters, presets } from "./builds.js";
export { type Bin, Dist, Joint } from "./dist.js";
export { Encounter, EncounterOdds, type Focus, type Sides } from "./encounter.js";
export { Fraction } from "./fraction.js";
export { DiceError, type ErrorKind, withProgress } from "./host.js";
export {
  type Dialect,
  Expr,
  type ParseOptions,
  Roll,
  type Variables,
  dist,
  parse,
  variables,
} from "./notation.js";
export { Deck, Measure, Pool, chain, fold, odds, pool } from "./pools.js";
export type {
  AttackOdds,
  Card,
  Choice,
  Crossing,
  Die,
  Face,
  Fairness,
  Fate,
  FeatureInfo,
  Figures,
  Modifier,
  NextDice,
  Refusal,
  RuleOfThumb,
  SweepRow,
  TallyRow,
  Term,
  Usage,
} from "./reports.js";
export { type Exact, Limits, type Summary } from "./results.js";
export { Message, Roller, type RollerOptions, Tally } from "./roller.js";
