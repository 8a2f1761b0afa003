// Rollers, chat messages and tallies.

import { count, instance, json, known, variablesJson, seedText, string } from "./convert.js";
import { Handle, borrow } from "./handle.js";
import { failure } from "./host.js";
import * as native from "./native.js";
import { CHAT_LENGTH, type Dialect, Expr, Roll, type Variables, parse } from "./notation.js";
import type { Fairness, TallyRow } from "./reports.js";
import { type LimitOptions, Shown, report, restoring } from "./results.js";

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
      json(limits),
    );
  }

  /** The roller that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Roller {
    const roller = new Roller();
    roller.#native = native.Roller.restore(...restoring(saved, options));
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
      return replayed(this.#native.roll_expr(expr.native), (faces) => expr.native.replay(faces));
    }
    return replayed(this.#native.roll(string("the notation", expr), values), (faces) =>
      borrow(this.#native.parse(expr, values), (parsed) => parsed.replay(faces)),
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
function replayed(outline: BigInt64Array, replay: (faces: BigInt64Array) => native.Roll): Roll {
  return new Roll(new Handle(() => replay(outline.subarray(1))), outline[0]);
}

/**
 * A chat message with all its rolls. `toString` gives it as a line.
 * @example
 * const message = new dc.Roller({ seed: "friday" }).rollMessage("Hits AC [[1d20+5]] for [[2d6+3]]");
 * assert.deepEqual([message.texts[0], message.rolls[0].total], ["Hits AC ", 24]);
 */
export class Message extends Shown {
  /** @internal */
  override get native(): native.Message {
    return super.native as native.Message;
  }

  /** The message that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Message {
    return new Message(Handle.now(() => native.Message.restore(...restoring(saved, options))));
  }

  get rolls(): Roll[] {
    return Array.from(
      { length: this.native.count() },
      (_, index) => new Roll(new Handle(() => this.native.roll(index))),
    );
  }

  /** The text before each roll, and after the last. */
  get texts(): string[] {
    return this.native.texts();
  }

  /** The line in Markdown, with users' text escaped, shortened to fit. */
  markdown(maxLength = CHAT_LENGTH): string {
    return this.native.markdown(count("maxLength", maxLength));
  }

  save(): string {
    return this.native.save();
  }

  override toString(): string {
    return this.native.line();
  }
}

/**
 * A record of rolls: totals by expression, and faces by kind of die.
 * @example
 * const tally = new dc.Tally();
 * tally.record(dc.parse("d2").replay([2]));
 * assert.deepEqual(tally.histogram("d2").map((row) => row.observed), [0, 1]);
 */
export class Tally extends Shown {
  /** @internal */
  override get native(): native.Tally {
    return super.native as native.Tally;
  }

  constructor();
  /** @internal */
  constructor(make: () => native.Tally);
  constructor(make = () => native.Tally.empty()) {
    super(Handle.kept(make));
  }

  /** The tally that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Tally {
    return new Tally(() => native.Tally.restore(...restoring(saved, options)));
  }

  record(roll: Roll): void {
    this.native.record(instance("roll", roll, Roll).native);
  }

  reset(): void {
    this.native.reset();
  }

  /** Each expression recorded, with its number of rolls. */
  expressions(): [Expr, number][] {
    const all = report(this.native.expressions()) as [string, number][];
    return all.map(([saved, rolls]) => [
      new Expr(new Handle(() => native.Expr.restore(saved))),
      rolls,
    ]);
  }

  /** Each total of an expression: how often it came up, and how often it should have. */
  histogram(expr: string | Expr): TallyRow[] {
    return report(
      this.native.histogram((expr instanceof Expr ? expr : parse(expr)).native),
    ) as TallyRow[];
  }

  /** A chi-squared test of each kind of die. */
  fairness(): Fairness[] {
    return report(this.native.fairness()) as Fairness[];
  }

  save(): string {
    return this.native.save();
  }
}
