// Work that follows some inputs: when it starts, and what is in view while it runs and after it fails.

import { box, button, errorBox, fill, messageOf } from "./dom.js";
import { Interrupted, Replaced, Runner } from "./runner.js";
import { store, stored } from "./storage.js";

const PAUSE = 120;
/** Work that had run for so long when the page was left does not start by itself after a reload. */
const LONG = 3000;

export class Job {
  readonly runner = new Runner();
  readonly #errors = errorBox();
  readonly #again = button("Run it again", () => {
    this.start();
  });
  /** Its progress, its error, and the button to run it again. */
  readonly element = box("job", this.runner.status, this.#errors, this.#again);
  readonly #key: string;
  readonly #results: HTMLElement[];
  readonly #work: () => Promise<void>;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #hasAnswer = false;

  /** `work` fills in each of `results` with `show`. */
  constructor(name: string, results: HTMLElement[], work: () => Promise<void>) {
    [this.#key, this.#results, this.#work] = [`unfinished ${name}`, results, work];
    this.#again.hidden = true;
  }

  /** Starts it as the page opens, unless it was left unfinished. */
  open(): void {
    if (stored("sessionStorage", this.#key))
      this.#fail(new Interrupted("This was still running when the page was left."));
    else this.start();
  }

  /** Starts it when the typing pauses. */
  start(): void {
    this.reset();
    this.#timer = setTimeout(() => void this.#run(), PAUSE);
  }

  /** Stops it, and marks all that it has shown as out of date. */
  reset(): void {
    clearTimeout(this.#timer);
    this.runner.cancel();
    [this.#errors.textContent, this.#again.hidden, this.#hasAnswer] = ["", true, false];
    for (const old of this.#results) old.classList.add("stale");
  }

  show(result: HTMLElement, ...children: Parameters<typeof fill>[1][]): void {
    fill(result, ...children).classList.remove("stale");
    this.#hasAnswer = true;
  }

  async #run(): Promise<void> {
    const long = setTimeout(() => {
      store("sessionStorage", this.#key, !this.#hasAnswer);
    }, LONG);
    try {
      await this.#work();
      store("sessionStorage", this.#key, false);
    } catch (error) {
      store("sessionStorage", this.#key, error instanceof Interrupted && !this.#hasAnswer);
      if (!(error instanceof Replaced)) this.#fail(error);
    } finally {
      clearTimeout(long);
    }
  }

  #fail(error: unknown): void {
    for (const old of this.#results) if (old.classList.contains("stale")) fill(old);
    [this.#errors.textContent, this.#again.hidden] = [
      messageOf(error),
      !(error instanceof Interrupted),
    ];
  }
}
