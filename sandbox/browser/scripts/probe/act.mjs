import { VIEWPORTS } from "../tabs.mjs";
import { hideToasts, press } from "./controls.mjs";
import { fill, pressBeside, search } from "./fill.mjs";

// Some forms take a quicker sender for a robot, and only pretend to store what it sent.
const HUMAN_MS = 3200;

/**
 * @typedef {object} Deed
 * @property {string} path
 * @property {import("../tabs.mjs").Viewport} viewport
 * @property {string[]} steps The keys of controls. All but the last only lead to it.
 * @property {string} mark
 * @property {number} shift
 * @property {boolean} sparing
 * @property {boolean} patient Begins from a fresh page, and waits for what comes late.
 * @property {boolean} [unhurried]
 * @property {string} [skip]
 * @property {string} [query] For a search box.
 */

/**
 * Brings the last step's control onto the screen, from as far along as the tab already is.
 * @param {import("./person.mjs").Person} person
 * @param {Deed} deed
 * @param {boolean} afresh
 * @returns {Promise<boolean>}
 */
async function reach(person, deed, afresh) {
  const { path, viewport, steps, patient } = deed;
  const there = async () => (await person.controls()).map((control) => control.key);
  if (afresh) await person.open(path, viewport, patient);
  const keys = await there();
  const from = afresh ? 0 : steps.findLastIndex((key) => keys.includes(key));
  let found = keys.includes(steps[from]);
  for (let i = from; found && i < steps.length - 1; i++) {
    await person.page.evaluate(fill, { ...deed, key: steps[i], mark: `${deed.mark}${"xyz"[i % 3]}` });
    await person.page.evaluate(press, steps[i]);
    await person.settle(patient);
    found = (await there()).includes(steps[i + 1]);
  }
  return found || (!afresh && reach(person, deed, true));
}

/**
 * Uses one control, and reports the page before and after. ready is called at the last moment before.
 * @param {import("./person.mjs").Person} person
 * @param {Deed} deed
 * @param {() => Promise<void>} ready
 */
export async function act(person, deed, ready) {
  const { page } = person;
  const key = deed.steps[deed.steps.length - 1];
  const elsewhere = person.path() !== deed.path || page.viewportSize()?.width !== VIEWPORTS[deed.viewport].width;
  if (!(await reach(person, deed, deed.patient || person.stale || elsewhere))) return { missing: true };

  const filled = deed.query ? undefined : await page.evaluate(fill, { ...deed, key });
  if (filled?.typed.length && deed.unhurried) await page.waitForTimeout(HUMAN_MS);
  if (filled?.filled) await person.settle();
  await page.evaluate(hideToasts);
  const before = await person.see();
  await ready();
  person.forget();
  let below = "";
  if (deed.query) {
    below = await page.evaluate(search, { key, query: deed.query });
    await page.evaluate(pressBeside, key);
    await page.keyboard.press("Enter");
    person.stale = true;
  } else if (!(await page.evaluate(press, key))) {
    return { missing: true };
  }
  await person.settle(deed.patient);
  const after = await person.see();
  return {
    ...after,
    ...filled,
    below,
    mutated: after.activity !== before.activity,
    was: { text: before.text, alerts: before.alerts, looks: before.looks, storage: before.storage, controls: before.controls },
  };
}
