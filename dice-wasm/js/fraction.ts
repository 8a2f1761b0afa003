import { count } from "./convert.js";
import { decimal } from "./native.js";

function bits(value: bigint): number {
  return value.toString(16).length * 4;
}

/**
 * An exact number in lowest terms. Arithmetic and `<` use its nearest float.
 * @example
 * const chance = dc.dist("4d6kh3").atLeast(15);
 * assert.deepEqual([`${chance}`, chance.numerator, +chance, chance.toFixed(3)], ["25/108", 25n, 25 / 108, "0.231"]);
 */
export class Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;

  /** @internal */
  constructor(text: string) {
    const [numerator = "", denominator = "1"] = text.split("/");
    this.numerator = BigInt(numerator);
    this.denominator = BigInt(denominator);
  }

  /** The nearest float, even if neither part fits in one. */
  valueOf(): number {
    const shift = 72 + bits(this.denominator) - bits(this.numerator);
    const above = this.numerator << BigInt(Math.max(shift, 0));
    const below = this.denominator << BigInt(Math.max(-shift, 0));
    // The last bit marks a remainder, so that a near tie is not rounded as a tie.
    const quotient = (above / below) | (above % below === 0n ? 0n : 1n);
    const half = Math.trunc(shift / 2);
    return Number(quotient) * 2 ** -half * 2 ** (half - shift);
  }

  /** Rounds the fraction itself, halves away from zero. */
  toFixed(places = 0): string {
    return decimal(this.toString(), count("places", places, 100));
  }

  /** `n/d`, or `n` for a whole number. */
  toString(): string {
    return this.denominator === 1n ? `${this.numerator}` : `${this.numerator}/${this.denominator}`;
  }

  toJSON(): string {
    return this.toString();
  }
}
