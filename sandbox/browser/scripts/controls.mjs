// Finds the control that a step means, from what the accessibility tree showed of it.

const FIND_MS = 4000;
const MAX_MATCHES = 500;

/** @typedef {import("./tabs.mjs").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {Parameters<Page["getByRole"]>[0]} Role */

/** What a bare name is taken for, by the action. @type {Record<string, Role[]>} */
const ROLES = {
  click: ["button", "link", "tab", "menuitem", "checkbox", "radio", "switch", "option"],
  fill: ["textbox", "searchbox", "spinbutton", "combobox", "slider"],
  select: ["combobox", "listbox"],
  check: ["checkbox", "radio", "switch"],
  press: ["textbox", "searchbox", "combobox", "slider", "button", "link"],
  drag: ["region", "list", "group", "article", "listitem"],
};

/**
 * The ways to read a target, likeliest first: an exact name before a partial one, one in an open dialog or in the main
 * content before one in the navigation, and a control before mere words, such as a heading that repeats its name.
 * @param {Page} page
 * @param {string} action
 * @param {string} target
 * @param {boolean} anywhere Whether the step itself says which of several it means.
 */
function* readings(page, action, target, anywhere) {
  const places = anywhere ? ["body"] : ["dialog[open], [role=dialog], [role=alertdialog]", "main", "body"];
  const scopes = places.map((css) => page.locator(css));
  const [, role, quoted] = /^([a-z]+) "(.*)"$/s.exec(target) ?? [];
  const name = quoted?.replaceAll('\\"', '"') ?? target.replace(/^"(.*)"$/s, "$1");
  const roles = role ? [/** @type {Role} */ (role)] : (ROLES[action] ?? ROLES.click);
  const field = page.locator("input, textarea, select, [contenteditable]");
  for (const exact of [true, false]) {
    if (action === "upload") yield page.getByLabel(name, { exact }).and(page.locator("input[type=file]"));
    for (const scope of scopes) {
      const byRole = roles.map((one) => scope.getByRole(one, { name, exact }));
      yield byRole.reduce((all, one) => all.or(one)).filter({ visible: true });
    }
    const labelled = page.getByLabel(name, { exact });
    if (["fill", "select"].includes(action)) yield labelled.or(page.getByPlaceholder(name, { exact })).and(field).filter({ visible: true });
    else if (!role || role === "text") yield* [labelled, page.getByText(name, { exact })].map((found) => found.filter({ visible: true }));
    if (exact && /^[a-z]+$/.test(target)) yield page.getByRole(/** @type {Role} */ (target));
  }
}

/**
 * Runs in the page. Gives the index of the element whose smallest surrounding with the text is smallest, or -1.
 * @param {Element[]} elements
 * @param {string} text
 */
function nearest(elements, text) {
  const plain = (/** @type {string} */ words) => words.replace(/\s+/g, "").toLowerCase();
  const sizes = elements.map((element) => {
    for (let around = /** @type {Element | null} */ (element); around; around = around.parentElement) {
      const words = plain(around instanceof HTMLElement ? around.innerText : "");
      // A surrounding that holds other matches too does not tell them apart.
      if (elements.some((other) => other !== element && around.contains(other) && !element.contains(other))) break;
      if (words.includes(plain(text))) return words.length;
    }
    return Infinity;
  });
  return sizes.every((size) => size === Infinity) ? -1 : sizes.indexOf(Math.min(...sizes));
}

/**
 * @param {Page} page
 * @param {{action: string, target?: string, near?: string}} step
 *   The target is `role "name"`, a name, words or a role, and then perhaps `#2`.
 * @param {(news: string) => void} tell
 * @returns {Promise<Locator>}
 */
export async function find(page, { action, target = "", near }, tell) {
  const [, named, number] = /^(.+?) ?#([1-9]\d*)$/s.exec(target) ?? [];
  const deadline = Date.now() + FIND_MS;
  /** @param {string} name @param {number} [index] */
  const search = async (name, index) => {
    for (const matches of readings(page, action, name, Boolean(near) || index !== undefined)) {
      const count = await matches.count().catch(() => 0);
      if (count === 0 || (near && count > MAX_MATCHES)) continue;
      const chosen = index ?? (near ? await matches.evaluateAll(nearest, near) : 0);
      if (chosen < 0 || chosen >= count) continue;
      if (count > 1 && !near && index === undefined) tell(`${count} elements match ${name}. The first was used.`);
      return matches.nth(chosen);
    }
  };
  do {
    // "Ticket #2" may be a name.
    const found = (await search(target)) ?? (named && (await search(named, Number(number) - 1)));
    if (found) return found;
    await page.waitForTimeout(100);
  } while (Date.now() < deadline);
  throw new Error(`nothing on the page matches ${target}${near ? ` near "${near}"` : ""}`);
}
