// Rollers, chat messages and tallies.

import { count, known, optionalJson, seedText, string, variablesJson } from "./convert.js";
import { MessageMethods, TallyMethods } from "./generated/methods.js";
import type { Dialect, TallyRow } from "./generated/records.js";
import { Handle, borrow } from "./handle.js";
import { ask, restoring, wrappers } from "./held.js";
import { failure } from "./host.js";
import type { LimitOptions } from "./limits.js";
import * as native from "./native.js";
import { CHAT_LENGTH, Expr, Roll, type Variables, parse } from "./notation.js";

export interface RollerOptions extends LimitOptions {
  /** A seed gives the same rolls in every language and release. */
  seed?: string | number | bigint;
  dialect?: Dialect;
}

export interface RollOptions {
  variables?: Variables;
}

/**
 * Rolls dice: from a seed, or else from `crypto.getRandomValues`.
 * @example
 * assert.equal(`${new dc.Roller({ seed: "friday" }).roll("1d20+5 adv")}`, "2d20kh1 (19, ~7~) + 5 = 24");
 */
export class Roller {
  #native: native.Roller;

  constructor(options: RollerOptions = {}) {
    const { seed, dialect = "default", limits } = known(options, "seed", "dialect", "limits");
    this.#native = new native.Roller(
      seed === undefined ? seed : seedText(seed),
      string("dialect", dialect),
      optionalJson(limits),
    );
  }

  /** The roller that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Roller {
    const roller = new Roller();
    roller.#native = native.Roller.restore(
      string("saved", saved),
      optionalJson(known(options, "limits").limits),
    );
    return roller;
  }

  get seed(): string | null {
    return this.#native.seed() ?? null;
  }

  /** A refused expression draws nothing. */
  roll(expr: string | Expr, options: RollOptions = {}): Roll {
    const values = variablesJson(known(options, "variables").variables);
    if (expr instanceof Expr) {
      if (values) throw failure("an Expr has its variables already; give them to parse");
      return replayed(this.#native.roll_expr(expr.native), (faces) =>
        native.replay(expr.native, faces),
      );
    }
    return replayed(this.#native.roll(string("the notation", expr), values), (faces) =>
      borrow(this.#native.parse(expr, values), (parsed) => native.replay(parsed, faces)),
    );
  }

  /** Rolls text with `[[inline rolls]]`, or one roll with a repeat count. */
  rollMessage(text: string, options: RollOptions = {}): Message {
    const values = variablesJson(known(options, "variables").variables);
    return Message.restore(this.#native.roll_message(string("the message", text), values));
  }

  /** The state as JSON. Whoever holds it can foresee every seeded roll. */
  save(): string {
    return this.#native.save();
  }
}

/** Most callers want only the total, so the rest is made from the faces when it is asked for. */
function replayed(outline: BigInt64Array, replay: (faces: BigInt64Array) => native.Native): Roll {
  return new Roll(new Handle(() => replay(outline.subarray(1))), outline[0]);
}

/**
 * A chat message with all its rolls. `toString` gives it as a line.
 * @example
 * const message = new dc.Roller({ seed: "friday" }).rollMessage("Hits AC [[1d20+5]] for [[2d6+3]]");
 * assert.deepEqual([message.texts[0], message.rolls[0].total], ["Hits AC ", 24]);
 */
export class Message extends MessageMethods {
  static {
    wrappers.Message = (handle): Message => new Message(handle);
  }

  /** The message that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Message {
    return ask("restore_message", restoring(saved, options)) as Message;
  }

  get rolls(): Roll[] {
    return this.texts.slice(1).map((_, index) => this.call("roll", { index }) as Roll);
  }

  /** The text before each roll, and after the last. */
  get texts(): string[] {
    return this.call("texts") as string[];
  }

  /** The line in Markdown, with users' text escaped, shortened to fit. */
  markdown(maxLength = CHAT_LENGTH): string {
    return this.call("markdown", { max_length: count("maxLength", maxLength) }) as string;
  }

  override toString(): string {
    return this.call("line") as string;
  }
}

/**
 * A record of rolls: totals by expression, and faces by kind of die.
 * @example
 * const tally = new dc.Tally();
 * tally.record(dc.parse("d2").replay([2]));
 * assert.deepEqual(tally.histogram("d2").map((row) => row.observed), [0, 1]);
 */
export class Tally extends TallyMethods {
  constructor();
  /** @internal */
  constructor(handle: Handle<native.Native>);
  constructor(handle = ask("new_tally") as Handle<native.Native>) {
    super(handle);
  }

  /** The tally that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Tally {
    return new Tally(ask("restore_tally", restoring(saved, options)) as Handle<native.Native>);
  }

  /** Each expression recorded, with its number of rolls. */
  expressions(): [Expr, number][] {
    const all = this.call("expressions") as [string, number][];
    return all.map(([saved, rolls]) => [ask("restore_expr", { saved }) as Expr, rolls]);
  }

  /** Each total of an expression: how often it came up, and how often it should have. */
  histogram(expr: string | Expr): TallyRow[] {
    return this.call("histogram", {}, expr instanceof Expr ? expr : parse(expr)) as TallyRow[];
  }
}
