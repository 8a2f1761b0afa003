// Keeps native memory bounded, so that nobody frees anything by hand.
//
// Finalisers run only between tasks, so a long loop would fill the 4 GB first. Instead a handle
// remembers how its value was made. The least recently used values are freed, and made again if
// they are asked for.

import { bytes_in_use } from "./native.js";

const MOST_BYTES = 256_000_000;
const MOST_VALUES = 10_000;
/** A value that is this many steps from its sources is kept, so that remaking never recurses far. */
const MOST_DEPTH = 64;

export interface Native {
  free(): void;
}

/** The handles that have a value and could make it again, least recently used first. */
const loaded = new Set<Handle<Native>>();
/** For each value being made, the depth of the deepest handle that it has read. */
const making: number[] = [];

export class Handle<T extends Native> {
  #make: (() => T) | undefined;
  #value: T | undefined;
  #depth = 0;

  /** `make` is first called when the value is needed, and must always give the same. */
  constructor(make: () => T) {
    this.#make = make;
  }

  /** Makes the value at once, so that any error comes from the call that caused it. */
  static now<T extends Native>(make: () => T): Handle<T> {
    const handle = new Handle(make);
    handle.get();
    return handle;
  }

  /** For what changes, or came from a callback. Its finaliser frees it. */
  static kept<T extends Native>(make: () => T): Handle<T> {
    const handle = Handle.now(make);
    handle.#keep();
    return handle;
  }

  get(): T {
    const value = (this.#value ??= this.#load());
    if (this.#depth > MOST_DEPTH) this.#keep();
    if (this.#make) {
      loaded.delete(this);
      loaded.add(this);
    }
    making.push(...making.splice(-1).map((depth) => Math.max(depth, this.#depth)));
    return value;
  }

  #keep(): void {
    loaded.delete(this);
    this.#make = undefined;
    this.#depth = 0;
  }

  #load(): T {
    if (making.length === 0) Handle.#makeRoom();
    making.push(0);
    try {
      return (this.#make as () => T)();
    } finally {
      this.#depth = (making.pop() ?? 0) + 1;
    }
  }

  /** The last one stays, since it may be the other operand of the present call. */
  static #makeRoom(): void {
    if (loaded.size < MOST_VALUES && bytes_in_use() < MOST_BYTES) return;
    for (const oldest of [...loaded].slice(0, -1)) {
      if (loaded.size < MOST_VALUES / 2 && bytes_in_use() < MOST_BYTES / 2) return;
      loaded.delete(oldest);
      try {
        oldest.#value?.free();
      } catch {
        // A call that trapped still holds it, so it is only forgotten.
      }
      oldest.#value = undefined;
    }
  }
}

/** Lends a native value to `use`, and then frees it. */
export function borrow<T extends Native, R>(value: T, use: (value: T) => R): R {
  try {
    return use(value);
  } finally {
    value.free();
  }
}
