// Lets the user type where a text stands. The field is an element of our own, so the app's nodes are never split or lost.
import { caretAt } from "./aim.js";
import { OWN } from "./spots.js";

/** @typedef {import("./spots.js").Place & { text: string, label: string, multiline: boolean, replaces: boolean }} Typable */

/** @param {Node} node @returns {string} */
const textOf = (node) => (node instanceof Text ? node.data : node.nodeName === "BR" ? "\n" : [...node.childNodes].map(textOf).join(""));

/** Unlike a change to the nodes, this is part of the browser's own undo. @param {string} text */
const insert = (text) => document.execCommand("insertText", false, text);

export class Typing {
  field = document.createElement("eveable-field");
  #run;
  #multiline;
  #onEnd;

  /**
   * @param {import("./spots.js").Run} run
   * @param {Typable} place
   * @param {Map<string, string>} texts
   * @param {(text: string) => void} onText
   * @param {(how: "kept" | "cancelled") => void} onEnd
   */
  constructor(run, place, texts, onText, onEnd) {
    const { field } = this;
    this.#run = run;
    this.#multiline = place.multiline;
    this.#onEnd = onEnd;
    Object.assign(field, { contentEditable: "plaintext-only", textContent: place.text, role: "textbox", ariaLabel: place.label, enterKeyHint: "done" });
    run.standIn = document.createElement("eveable-text");
    run.standIn.toggleAttribute(OWN, true);
    run.standIn.append(run.between(0, place.start, texts), field, run.between(place.end, run.served.length, texts));
    run.nodes[0].before(run.standIn);
    field.addEventListener("input", (event) => {
      event.stopPropagation();
      onText(textOf(field));
    });
    field.addEventListener("paste", (event) => {
      event.preventDefault();
      const text = event.clipboardData?.getData("text/plain") ?? "";
      insert(place.multiline ? text.replace(/\r\n?/g, "\n") : text.replace(/\s*[\r\n]\s*/g, " "));
    });
    field.addEventListener("blur", () => this.end("kept"));
  }

  /**
   * @param {boolean} all selects everything, for words that are there to be replaced
   * @param {{ x: number, y: number }} [point]
   */
  focus(all, point) {
    this.field.focus({ preventScroll: true });
    const [selection, caret] = [getSelection(), point && caretAt(point)];
    selection?.selectAllChildren(this.field);
    if (all) return;
    if (caret && this.field.contains(caret.node)) selection?.collapse(caret.node, caret.offset);
    else selection?.collapseToEnd();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing || !["Enter", "Escape", " "].includes(event.key)) return;
    // A space in a button or a summary would press it.
    event.preventDefault();
    if (event.key === " ") insert(" ");
    else if (event.key === "Escape") this.end("cancelled");
    else if (event.shiftKey && this.#multiline) document.execCommand("insertLineBreak");
    else this.end("kept");
  }

  /** @param {"kept" | "cancelled"} how */
  end(how) {
    const { standIn } = this.#run;
    if (!standIn?.contains(this.field)) return;
    this.#run.standIn = undefined;
    standIn.remove();
    this.#onEnd(how);
  }
}
