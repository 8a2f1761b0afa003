// Pools of dice and hands of cards, and processes that run until they end.

import {
  type ByOutcome,
  type Exact,
  count,
  json,
  string,
  whole,
  wholeList,
  known,
  optionalCount,
  optionalJson,
  pairs,
  safe,
} from "./convert.js";
import {
  type Comparison,
  Dist,
  type Joint,
  type Next,
  type Odds,
  type Outcome,
  Shape,
} from "./dist.js";
import { HandsMethods, MeasureMethods, PoolMethods } from "./generated/methods.js";
import { Handle } from "./handle.js";
import { type Keywords, ask, ofClass, wrappers } from "./held.js";
import { failure } from "./host.js";
import type { LimitOptions } from "./limits.js";
import * as native from "./native.js";
import { type DepthOptions, parse } from "./notation.js";
import { RerollPlay, scoreText } from "./play.js";

/**
 * A pool of the dice in some notation, of a list of faces, or of so many dice with one distribution.
 * @example
 * assert.equal(`${dc.odds(dc.pool("5d6").largestSet()).prob(5)}`, "1/1296");
 */
export function pool(notation: string, options?: LimitOptions & DepthOptions): Pool;
export function pool(die: Dist, dice?: number | Dist): Pool;
export function pool(faces: readonly number[]): Pool;
export function pool(
  dice: string | Dist | readonly number[],
  more?: (LimitOptions & DepthOptions) | number | Dist,
): Pool {
  if (Array.isArray(dice)) return ask("fixed_pool", { faces: wholeList("a face", dice) }) as Pool;
  if (dice instanceof Dist && more instanceof Dist)
    return dice.call("varying_pool", {}, more) as Pool;
  if (dice instanceof Dist) return dice.call("pool", { count: count("dice", more ?? 1) }) as Pool;
  const { limits, explodeDepth } = known(
    (more ?? {}) as LimitOptions & DepthOptions,
    "limits",
    "explodeDepth",
  );
  return parse(dice as string, { limits }).call("pool", {
    depth: optionalCount("explodeDepth", explodeDepth),
  }) as Pool;
}

/** One roll of some dice, or one hand of cards. It is the same roll wherever it is used. */
export class Pool extends PoolMethods {
  static {
    wrappers.Pool = (handle): Pool => new Pool(handle);
  }

  /** The dice that show one of these faces, or the cards that have one of these names. */
  only(faces: Iterable<number | string>): Pool {
    const numbers = Array.from(faces, (face) =>
      typeof face === "string" ? this.call("face", { name: face }) : face,
    );
    return this.call("only", { faces: wholeList("faces", numbers) }) as Pool;
  }

  /** Another roll of these dice, in which each that shows one of `faces` adds one more die, up to `depth` times. */
  exploding(faces: Iterable<number>, options: { depth?: number } = {}): Pool {
    const depth = optionalCount("depth", known(options, "depth").depth);
    return this.call("exploding", { faces: wholeList("faces", faces), depth }) as Pool;
  }

  /**
   * The best dice to keep, if the others may be rolled again. `score` takes the faces, ascending.
   * `mostDice` limits how many are rolled again in all.
   * @example
   * const sum = (faces) => faces.reduce((a, b) => a + b);
   * assert.equal(`${dc.pool("5d6").bestRerolls(sum, 2).value}`, "70/3");
   */
  bestRerolls(
    score: (faces: number[]) => Exact | boolean,
    rerolls = 1,
    options: { mostDice?: number } = {},
  ): RerollPlay {
    const [times, most] = [
      count("rerolls", rerolls),
      optionalCount("mostDice", known(options, "mostDice").mostDice),
    ];
    const of = (faces: BigInt64Array): string => scoreText(score(Array.from(faces, safe)));
    return new RerollPlay(Handle.kept(() => native.best_rerolls(this.native, { of }, times, most)));
  }

  /** The sizes of all groups of two or more like faces, largest first. */
  sets(): Measure<number[]> {
    return this.call("sets") as Measure<number[]>;
  }

  /** With both pools sorted and paired from the top, the pairs that this one takes. */
  wins(other: Pool, options: { ties?: boolean } = {}): Measure {
    const ties = Boolean(known(options, "ties").ties);
    return this.call("wins", { ties }, ofClass("other", other, "Pool")) as Measure;
  }
}

/** Something to read off a pool. `odds` gives its table. Arithmetic on measures is on the same roll. */
export class Measure<T extends Outcome = number> extends MeasureMethods {
  static {
    wrappers.Measure = (handle): Measure => new Measure(handle);
  }

  /** Only for the type checker. */
  declare protected readonly outcome: T;

  plus(other: Measure | number): Measure {
    return this.#with("plus", other);
  }

  minus(other: Measure | number): Measure {
    return this.#with("minus", other);
  }

  times(other: Measure | number): Measure {
    return this.#with("times", other);
  }

  /** The quotient, rounded down. */
  divFloor(other: Measure | number): Measure {
    return this.#with("div_floor", other);
  }

  /** 1 on a roll where the comparison holds, and else 0. */
  compare(sign: Comparison, other: Measure | number): Measure {
    return this.#with("compare", other, { sign: string("sign", sign) });
  }

  #with(name: string, other: Measure | number, keywords: Keywords = {}): Measure {
    const operand =
      other instanceof Measure
        ? other
        : (this.call("constant", { value: whole("an operand", other) }) as Measure);
    return this.call(name, keywords, operand) as Measure;
  }
}

class Hands extends HandsMethods {}
wrappers.Hands = (handle): Hands => new Hands(handle);

/**
 * Cards, by the number of each face, or of each name.
 * @example
 * assert.equal(`${dc.odds(new dc.Deck({ 1: 2, 2: 2 }).deal(2).largestSet()).prob(2)}`, "1/3");
 */
export class Deck {
  readonly #deck: string;
  readonly #hasNames: boolean;

  constructor(
    cards:
      ByOutcome<number> | Readonly<Record<string, number>> | Iterable<readonly [string, number]>,
    options: LimitOptions = {},
  ) {
    const all = pairs(cards as ByOutcome<number>) as [unknown, number][];
    this.#hasNames = all.some(([face]) => typeof face === "string" && Number.isNaN(Number(face)));
    this.#deck = json({
      cards: this.#hasNames ? all.map(([name, copies]) => [String(name), copies]) : all,
      ...known(options, "limits"),
    });
    this.deal(0);
  }

  /** One hand from a fresh shuffle of the whole deck. */
  deal(size: number): Pool {
    return this.dealHands(size)[0] as Pool;
  }

  /** Several hands from one shuffle, so that no card is in two of them. */
  dealHands(...sizes: number[]): Pool[] {
    const asked = {
      ...(JSON.parse(this.#deck) as Keywords),
      sizes: sizes.map((size) => count("a size", size)),
    };
    const hands = ask(this.#hasNames ? "deal_named" : "deal", asked) as Hands;
    return sizes.map((_, index) => hands.call("hand", { index }) as Pool);
  }
}

/** Arguments of one class, which may be followed by options. */
function withOptions<T, Options extends object>(all: (T | Options)[]): [T[], Partial<Options>] {
  const hasOptions = (all.at(-1) as object | undefined)?.constructor === Object;
  return hasOptions ? [all.slice(0, -1) as T[], all.at(-1) as Options] : [all as T[], {}];
}

/**
 * The table of one measure, or the joint table of several on the same roll.
 * @example
 * const dice = dc.pool("2d6");
 * assert.equal(`${dc.odds(dice.sum(), dice.largestSet()).prob([8, 2])}`, "1/36");
 */
export function odds<T extends Outcome>(measure: Measure<T>, options?: LimitOptions): Odds<T>;
export function odds(
  ...measures: Measure<Outcome>[] | [...Measure<Outcome>[], LimitOptions]
): Joint;
export function odds(...all: (Measure<Outcome> | LimitOptions | undefined)[]): Dist | Joint {
  const [given, options] = withOptions<Measure<Outcome>, LimitOptions>(
    all.filter((item) => item !== undefined),
  );
  const measures = given.map((measure) => ofClass("a measure", measure, "Measure"));
  const [[first], { limits }] = [measures, known(options, "limits")];
  if (measures.length === 1 && first?.call("is_number"))
    return first.call("dist", { limits }) as Dist;
  return ask("odds", { limits }, ...measures) as Joint;
}

export interface FoldOptions<State, T> extends LimitOptions {
  /** Makes the outcome of the last state. */
  finish?: (state: State) => T;
  /** Takes the faces from the highest instead. */
  highestFirst?: boolean;
}

/**
 * The odds of a measure of your own. `step` sees each face from the lowest, with how many dice of
 * each pool show it. A state is plain JSON data, and `step` gets a copy of its own.
 * @example
 * const pairs = dc.fold((found, face, shown) => found + Math.floor(shown / 2), 0, dc.pool("4d6"));
 * assert.equal(`${pairs.prob(0)}`, "5/18");
 */
export function fold<State, T = State, Face extends number | string = number>(
  step: (state: State, face: Face, ...counts: number[]) => State,
  start: State,
  ...rest: Pool[] | [...Pool[], FoldOptions<State, T>]
): Odds<T> {
  const [pools, options] = withOptions<Pool, FoldOptions<State, T>>(rest);
  const { finish, highestFirst, limits } = known(options, "finish", "highestFirst", "limits");
  const copies = pools.map((one) => ofClass("a pool", one, "Pool").native.again());
  const names = (pools[0]?.call("names") ?? []) as string[];
  const [shape, states, numbers] = [new Shape(), [] as string[], new Map<string, number>()];
  const number = (state: State): number => {
    const text = stateJson(state);
    if (!numbers.has(text)) numbers.set(text, states.push(text) - 1);
    return numbers.get(text) ?? 0;
  };
  const state = (index: number): State => JSON.parse(states[index] ?? "") as State;
  number(start);
  const measure = {
    isHighestFirst: (): boolean => Boolean(highestFirst),
    step: (index: number, face: bigint, counts: BigUint64Array): number =>
      number(
        step(state(index), (names[safe(face)] ?? safe(face)) as Face, ...Array.from(counts, safe)),
      ),
    finish: (index: number): BigInt64Array =>
      shape.read(finish ? finish(state(index)) : state(index)),
  };
  return shape.odds(() => native.fold(measure, copies, optionalJson(limits))) as Odds<T>;
}

/** Refuses what JSON would turn into something else. */
function stateJson(state: unknown): string {
  return JSON.stringify(state, (_, value: unknown) => {
    const isPlain =
      value === null ||
      [Array, Object, String, Boolean].includes(value?.constructor as never) ||
      Number.isFinite(value);
    if (isPlain) return value;
    throw failure(
      "a state must be made of finite numbers, strings, booleans, null, arrays and plain objects",
    );
  });
}

/**
 * Where a process ends. `step` gives the next states, or `null` at an end. If the process may never
 * end, the table is given that it does, and `neverEnds` has that chance.
 * @example
 * const ruin = dc.chain(1, (coins) => (coins % 3 === 0 ? null : dc.Dist.from({ [coins - 1]: 1, [coins + 1]: 1 })));
 * assert.equal(`${ruin.prob(3)}`, "1/3");
 */
export function chain(
  start: number,
  step: (state: number) => Next | null,
  options?: LimitOptions,
): Dist;
export function chain(
  start: readonly number[],
  step: (state: number[]) => Next | null,
  options?: LimitOptions,
): Joint;
export function chain(
  start: Outcome,
  step: (state: never) => Next | null,
  options: LimitOptions = {},
): Dist | Joint {
  const shape = new Shape();
  const [first, limits] = [shape.read(start), optionalJson(known(options, "limits").limits)];
  const after = (outcome: BigInt64Array): native.Native | undefined => {
    const parts = Array.from(outcome, safe);
    const next = step((shape.isNumber ? parts[0] : parts) as never);
    return next == null ? undefined : shape.table(next);
  };
  return shape.odds(() => native.chain(first, { after }, limits));
}
