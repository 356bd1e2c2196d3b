// Where a test looks for words that the owner has since changed on the page, the new words count too.
import { readFileSync } from "node:fs";
import { expect as plainExpect } from "@playwright/test";

/** @typedef {string | RegExp} Wanted */

/** @type {{from: string, to: string}[]} */
const renames = JSON.parse(readFileSync(new URL("renamed.json", import.meta.url), "utf8"));
const BY_TEXT = ["getByText", "getByLabel", "getByPlaceholder", "getByAltText", "getByTitle"];
/** Whether each asks for the whole text. @type {Record<string, boolean>} */
const TEXT_MATCHERS = { toHaveText: true, toHaveAccessibleName: true, toContainText: false };
const MAX_FORMS = 32;

/** @param {string} text */
const pattern = (text) => text.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

/** Finds words, but not inside a longer one. @param {string} text @param {boolean} exact */
function asWords(text, exact) {
  const edge = "[\\p{Lu}\\p{Ll}]";
  return new RegExp(`(?<!\\\\)(?:(?<!${edge})|(?!${edge}))${pattern(text)}(?:(?!${edge})|(?<!${edge}))`, exact ? "gu" : "giu");
}

/**
 * A pattern for all that the wanted words can have become, or the words themselves if no change touches them.
 * @param {Wanted} wanted @param {{whole: boolean, exact: boolean}} how
 */
function widened(wanted, { whole, exact }) {
  const isPattern = wanted instanceof RegExp;
  /** @type {Set<Wanted>} */
  const forms = new Set([wanted]);
  for (const { from, to } of renames) {
    for (const form of [...forms].slice(0, MAX_FORMS)) {
      if (form instanceof RegExp) {
        const changed = form.source.replace(asWords(from.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), !form.ignoreCase), () => pattern(to));
        if (changed !== form.source) forms.add(new RegExp(changed, form.flags));
        else if (from.search(form) >= 0 && to.search(form) < 0) forms.add(new RegExp(pattern(to), form.flags));
      } else {
        forms.add(form.replace(asWords(from, exact), () => to));
        // It named only a part of the old words.
        if (!whole && form.trim() && asWords(form, exact).test(from) && !asWords(form, exact).test(to)) forms.add(to);
      }
    }
  }
  if (forms.size === 1) return wanted;
  const either = [...forms].map((form) => (form instanceof RegExp ? form.source : pattern(form))).join("|");
  if (isPattern) return new RegExp(either, wanted.flags);
  return new RegExp(whole ? `^\\s*(?:${either})\\s*$` : either, exact ? "" : "i");
}

/** @param {unknown} wanted @param {boolean} whole @param {boolean} [exact] @returns {unknown} */
function widen(wanted, whole, exact = whole) {
  if (Array.isArray(wanted)) return wanted.map((one) => widen(one, whole, exact));
  return typeof wanted === "string" || wanted instanceof RegExp ? widened(wanted, { whole, exact }) : wanted;
}

/** @param {Record<string, unknown> | undefined} options */
function widenOptions(options) {
  if (!options) return options;
  const { name, exact, hasText, hasNotText } = options;
  return { ...options, name: widen(name, exact === true), hasText: widen(hasText, false), hasNotText: widen(hasNotText, false) };
}

/** @param {object} finder A page or a locator, all of whose kind are changed. */
function teach(finder) {
  /** @type {Record<string, Function>} */
  const methods = Object.getPrototypeOf(finder);
  /** @param {string} name @param {(first: any, second: any) => unknown[]} change */
  const wrap = (name, change) => {
    const plain = methods[name];
    if (!plain) return;
    methods[name] = function (/** @type {unknown} */ first, /** @type {unknown} */ second) {
      return plain.apply(this, change(first, second));
    };
  };
  for (const name of BY_TEXT) wrap(name, (text, options) => [widen(text, options?.exact === true), options]);
  for (const name of ["getByRole", "locator"]) wrap(name, (first, options) => [first, widenOptions(options)]);
  wrap("filter", (options) => [widenOptions(options)]);
}

let taught = false;

/** @param {import("@playwright/test").Browser} browser */
export async function followRenames(browser) {
  if (taught || renames.length === 0) return;
  taught = true;
  const page = await browser.newPage();
  for (const finder of [page, page.locator("body")]) teach(finder);
  await page.close();
}

/** @template {object} Matchers @param {Matchers} matchers @returns {Matchers} */
const following = (matchers) =>
  new Proxy(matchers, {
    get(plain, name) {
      const found = /** @type {any} */ (Reflect.get(plain, name));
      if (name === "not") return following(found);
      if (typeof name !== "string" || !Object.hasOwn(TEXT_MATCHERS, name)) return found;
      return (/** @type {unknown} */ wanted, /** @type {{ignoreCase?: boolean} | undefined} */ options) =>
        found(widen(wanted, TEXT_MATCHERS[name], !options?.ignoreCase), options);
    },
  });

export const expect =
  renames.length === 0 ? plainExpect : new Proxy(plainExpect, { apply: (plain, self, given) => following(Reflect.apply(plain, self, given)) });
