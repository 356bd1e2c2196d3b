// The editor's lists: the tree, the changes, a search's matches and the type errors. Each row is a link that names a place.
import { find } from "./dom.js";
import { morph } from "./morph.js";

/** How much of a line stands before a match, which must be in sight. */
const LEAD = 10;

/**
 * @typedef {import("./code-project.js").Code} Code
 * @typedef {{ path: string, line: number, column: number, before: string, text: string, after: string }} Match
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number | false | undefined>} attributes
 * @param {...(Node | string | false | undefined)} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== false && value !== undefined) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** @param {string} path @param {number} [line] */
export const addressOf = (path, line) => `?file=${encodeURIComponent(path).replaceAll("%2F", "/")}${line ? `&line=${line}` : ""}`;

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
const labelOf = (path) => element("span", { class: "code-name" }, nameOf(path), " ", element("small", {}, path.slice(0, -nameOf(path).length - 1)));

/** Fills a list in place, so that focus and scroll stay. @param {HTMLElement} list @param {(HTMLElement | false)[]} rows */
export function fill(list, rows) {
  const fresh = /** @type {HTMLElement} */ (list.cloneNode());
  fresh.append(...rows.filter((row) => row !== false));
  morph(list, fresh);
}

export class Lists {
  /** The folders that are open. */
  opened = new Set();
  #code;
  #icons;

  /** @param {Code} code @param {HTMLTemplateElement} icons */
  constructor(code, icons) {
    this.#code = code;
    this.#icons = icons.content;
  }

  /** @param {string} name */
  #icon = (name) => find(`.icon-${name}`, { within: this.#icons }).cloneNode(true);

  /** @param {string} path */
  reveal(path) {
    for (const slash of path.matchAll(/\//g)) this.opened.add(path.slice(0, slash.index + 1));
  }

  /** @param {string} current @param {string[]} [paths] @param {string} [folder] @returns {HTMLElement[]} */
  tree(current, paths = this.#code.paths, folder = "") {
    const entries = Map.groupBy(paths, (path) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined));
    const order = [...entries.keys()].toSorted((a, b) => Number(b.endsWith("/")) - Number(a.endsWith("/")) || a.localeCompare(b));
    return order.map((path) => {
      const id = `tree ${path}`.replaceAll(" ", "/");
      if (!path.endsWith("/")) return element("li", { id }, this.#fileLink(path, current, element("span", { class: "code-name" }, nameOf(path))));
      const isOpen = this.opened.has(path);
      const name = element("span", { class: "code-name" }, path.slice(folder.length, -1));
      const button = element("button", { type: "button", class: "code-row", "data-folder": path, "aria-expanded": String(isOpen) }, this.#icon("chevron"), name);
      return element("li", { id }, button, isOpen && element("ul", {}, ...this.tree(current, entries.get(path), path)));
    });
  }

  /** @param {string} path @param {string} current @param {HTMLElement} label */
  #fileLink(path, current, label) {
    const { kind, readOnly } = this.#code.file(path) ?? {};
    const attributes = { class: "code-row", href: addressOf(path), title: path + (readOnly ? ", read-only" : ""), "aria-current": path === current && "true" };
    const icon = this.#icon(readOnly ? "lock" : kind === "image" ? "image" : "file");
    return element("a", { ...attributes, "data-changed": this.#code.draft.isUnsaved(path) && "" }, icon, label);
  }

  changes() {
    const { draft, isStored } = this.#code;
    return draft.changed.map(([path, { from, deleted }]) => {
      const what = !draft.isUnsaved(path) ? "Saving" : deleted ? "Deleted" : from && isStored(from) ? "Renamed" : isStored(path) ? "Edited" : "New";
      const row = element(deleted ? "span" : "a", { class: "code-row", href: !deleted && addressOf(path), title: path }, labelOf(path), element("small", { "data-what": what }, what));
      const undo = { type: "button", class: "button icon-only", "data-discard": path, title: "Discard", "aria-label": `Discard the change to ${path}` };
      return element("li", {}, row, draft.isUnsaved(path) && element("button", undo, this.#icon("undo")));
    });
  }

  /** @param {string[]} named the files whose paths match @param {Match[]} matches */
  results(named, matches) {
    const byFile = Map.groupBy(matches, (match) => match.path);
    return [...new Set([...named, ...byFile.keys()])].map((path) => {
      const rows = (byFile.get(path) ?? []).map(({ line, column, before, text, after }) => {
        const excerpt = element("code", { class: "code-name" }, before.length > LEAD ? `…${before.slice(-LEAD)}` : before, element("mark", {}, text), after);
        const place = { href: addressOf(path, line), "data-column": column, "data-length": text.length, title: `Line ${line}` };
        return element("li", {}, element("a", { class: "code-row", ...place }, excerpt));
      });
      return element("li", {}, this.#fileLink(path, "", labelOf(path)), rows.length > 0 && element("ul", {}, ...rows));
    });
  }

  /** @param {import("./code-text.js").Problem[]} problems */
  problems(problems) {
    return problems.map(({ path, line, column, message }) => {
      const isPlaced = Boolean(this.#code.file(path));
      const attributes = { class: "code-row", href: isPlaced && addressOf(path, line), "data-column": column };
      const place = path !== "" && element("small", {}, `${path}:${line}`);
      return element("li", {}, element(isPlaced ? "a" : "span", attributes, this.#icon("alert"), element("span", {}, message, " ", place)));
    });
  }
}
