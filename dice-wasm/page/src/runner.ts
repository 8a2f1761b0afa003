// A worker, with a progress bar and a button to stop it.

import { box, button, el } from "./dom.js";
import type * as tasks from "./tasks.js";
import type { News } from "./worker.js";

type Tasks = typeof tasks;

interface Task {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
}

/** The end of a task that a newer one has replaced. Nothing should be shown for it. */
export class Replaced extends Error {}

/** The end of a task that may well succeed if it is run again. */
export class Interrupted extends Error {}

export class Runner {
  readonly #bar = el("progress", { ariaLabel: "Working" });
  readonly status = box(
    "status",
    this.#bar,
    button("Stop", () => {
      this.#abandon(new Interrupted("Stopped."));
    }),
  );
  /** It starts with the first task. */
  #worker: Promise<Worker> | undefined;
  #terminate: (() => void) | undefined;
  #task: Task | undefined;

  constructor() {
    this.status.hidden = true;
  }

  run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.cancel();
    this.status.hidden = false;
    this.#bar.removeAttribute("value");
    const message = structuredClone({ name, input });
    void (this.#worker ??= this.#start()).then((worker) => {
      worker.postMessage(message);
    });
    return new Promise((resolve, reject) => (this.#task = { resolve, reject }));
  }

  cancel(): void {
    if (this.#task) this.#abandon(new Replaced());
  }

  #start(): Promise<Worker> {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#terminate = () => {
      worker.onmessage = null;
      worker.terminate();
    };
    worker.onerror = () => {
      this.#abandon(new Interrupted("The calculator could not start."));
    };
    return new Promise((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<News>) => {
        if ("ready" in data) resolve(worker);
        else if ("progress" in data) this.#bar.value = data.progress;
        else if ("crash" in data) this.#abandon(new Interrupted(data.crash));
        else if ("error" in data) this.#finish()?.reject(new Error(data.error));
        else this.#finish()?.resolve(data.result as never);
      };
    });
  }

  #finish(): Task | undefined {
    const task = this.#task;
    this.#task = undefined;
    this.status.hidden = true;
    return task;
  }

  /** A busy worker reads no messages, and one that has crashed may hold anything. So it is replaced. */
  #abandon(reason: Error): void {
    this.#terminate?.();
    this.#worker = undefined;
    this.#finish()?.reject(reason);
  }
}
