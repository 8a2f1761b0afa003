// The best play of a dice game.

import {
  type Exact,
  count,
  exact,
  known,
  optionalCount,
  optionalJson,
  safe,
  wholeList,
} from "./convert.js";
import { type Dist, type Joint, type Next, type Outcome, Shape } from "./dist.js";
import type { Fraction } from "./fraction.js";
import { PlayMethods, RerollPlayMethods } from "./generated/methods.js";
import { Handle } from "./handle.js";
import { failure } from "./host.js";
import type { LimitOptions } from "./limits.js";
import * as native from "./native.js";

/** What `bestPlay` finds. */
export class Play<State extends Outcome = Outcome> extends PlayMethods {
  readonly #isNumber: boolean;

  /** @internal */
  constructor(handle: Handle<native.Native>, isNumber: boolean) {
    super(handle);
    this.#isNumber = isNumber;
  }

  /** The best move in a state. */
  choice(state: State): string {
    return this.call("choice", { state: wholeList("a state", [state].flat()) }) as string;
  }

  /** The mean score after each move in a state, with best play from then on. */
  options(state: State): Map<string, Fraction> {
    return new Map(
      this.call("options", { state: wholeList("a state", [state].flat()) }) as [string, Fraction][],
    );
  }

  /** The table of the states that best play ends in. */
  get ends(): State extends number ? Dist : Joint {
    const ends = this.call("ends") as Joint;
    return (this.#isNumber ? ends.marginal(0) : ends) as State extends number ? Dist : Joint;
  }
}

/** What `Pool.bestRerolls` finds. */
export class RerollPlay extends RerollPlayMethods {
  /** The faces to keep of a roll, with so many rerolls left, and so many dice that may still be rerolled. */
  keep(faces: Iterable<number>, rerolls = 1, options: { mostDice?: number } = {}): number[] {
    const left = {
      rerolls: count("rerolls", rerolls),
      most_dice: optionalCount("mostDice", known(options, "mostDice").mostDice),
    };
    return this.call("keep", { faces: wholeList("a face", faces), ...left }) as number[];
  }
}

export interface PlayOptions<State> extends LimitOptions {
  /** The score of an end. It is the state itself, unless this is given. */
  score?: (end: State) => Exact | boolean;
  minimise?: boolean;
  /** Where this holds, another player chooses, who wants the opposite. */
  opponent?: (state: State) => unknown;
}

/** @internal */
export function scoreText(score: Exact | boolean): string {
  return exact("a score", typeof score === "boolean" ? Number(score) : score);
}

/**
 * The play with the greatest mean score, or the least. `moves` gives `null` at an end, and else each
 * move with its next state or table of them. Play may loop.
 * @example
 * const play = dc.bestPlay(0, (state) => (state ? null : { roll: dc.dist("d6"), take: 3 }));
 * assert.deepEqual([`${play.value}`, play.choice(0)], ["7/2", "roll"]);
 */
export function bestPlay<State extends Outcome>(
  start: State,
  moves: (state: State) => Readonly<Record<string, Next>> | null,
  options: PlayOptions<State> = {},
): Play<State> {
  const { score, minimise, opponent, limits } = known(
    options,
    "score",
    "minimise",
    "opponent",
    "limits",
  );
  const shape = new Shape();
  const first = shape.read(start);
  if (!score && !shape.isNumber) throw failure("states that are lists need a `score`");
  const fill = (outcome: BigInt64Array, turn: native.Turn): native.Turn => {
    const parts = Array.from(outcome, safe);
    const state = (shape.isNumber ? parts[0] : parts) as unknown as State;
    const offered = moves(state);
    if (offered == null) turn.end(scoreText(score ? score(state) : (state as number)));
    else turn.minimise(Boolean(minimise) !== Boolean(opponent?.(state)));
    for (const [name, next] of Object.entries(offered ?? {})) turn.offer(name, shape.table(next));
    return turn;
  };
  const handle = Handle.kept(() => native.best_play(first, { fill }, optionalJson(limits)));
  return new Play(handle, shape.isNumber === true);
}
