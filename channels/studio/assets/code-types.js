import { reasonOf } from "./api.js";

const PAUSE_MS = 700;

/** Has the compiler check the draft whenever typing pauses. One check runs at a time, and an outdated answer is dropped. */
export class TypeCheck {
  /** @type {import("./code-text.js").Problem[]} */
  problems = [];
  more = false;
  /** Why there is no answer, if there is none. */
  trouble = "";
  /** @type {"idle" | "checking" | "done"} */
  state = "idle";
  #code;
  #told;
  #timer = 0;
  #running = false;
  /** @type {unknown[]} what is, or was last, to be checked */
  #subject = [];

  /** @param {import("./code-project.js").Code} code @param {() => void} told of each answer */
  constructor(code, told) {
    this.#code = code;
    this.#told = told;
  }

  /** @param {boolean} wanted whether there is reason to expect errors */
  update(wanted) {
    const { version, draft } = this.#code;
    const subject = wanted ? [version, ...[...draft.edits].flatMap(([path, { text, from, deleted }]) => [path, text, from, deleted])] : [];
    if (subject.length === this.#subject.length && subject.every((part, index) => part === this.#subject[index])) return;
    this.#subject = subject;
    this.state = wanted ? "checking" : "idle";
    clearTimeout(this.#timer);
    if (wanted) this.#timer = window.setTimeout(() => this.#run(), PAUSE_MS);
    else this.#answer({});
  }

  async #run() {
    this.#timer = 0;
    if (this.#running) return;
    const subject = this.#subject;
    this.#running = true;
    const answer = await this.#code.ask("/type-errors").catch((error) => ({ trouble: reasonOf(error) }));
    this.#running = false;
    if (subject === this.#subject) {
      this.state = "done";
      this.#answer(answer);
    } else if (this.state === "checking" && !this.#timer) await this.#run();
  }

  /** @param {{ problems?: import("./code-text.js").Problem[], more?: boolean, trouble?: string }} answer */
  #answer({ problems = [], more = false, trouble = "" }) {
    Object.assign(this, { problems, more, trouble });
    this.#told();
  }
}
