/** @typedef {import("./controls.mjs").Field} Field */

/**
 * Runs inside the page. Fills a control's fields as a person might, with a word in each text that is found nowhere else.
 * @param {object} how
 * @param {string} how.key
 * @param {string} how.mark With one more letter, it is a field's word.
 * @param {number} how.shift Keeps two people from choosing the same day or number.
 * @param {boolean} how.sparing Is for a form that has refused the first try: it leaves out what is optional, and takes today.
 * @param {string} [how.skip] The name of a field to leave as it is.
 */
export async function fill({ key, mark, shift, sparing, skip }) {
  const seen = /** @type {import("./controls.mjs").Watched} */ (window).eveableWatch;
  const { element, fields = [] } = seen.controls.get(key) ?? {};
  const DAY_MS = 86_400_000;
  /** @type {[RegExp, string][]} */
  const FORMATS = [
    [/\b(tel|phone|mobile)/, "+1 202 555 0147"],
    [/\b(url|website|link)\b/, "https://example.com/page"],
    [/\b(zip|postal|postcode)/, "94110"],
    [/\b(colou?r)\b/, "#336699"],
    [/time ?zone/, "Europe/London"],
    [/\bcurrency\b/, "USD"],
    [/\byear\b/, String(new Date().getFullYear())],
    [/\b(price|amount|cost|fee|rate|budget|salary|total|quantity|qty|stock|capacity|age|minutes|hours|decimal|numeric)\b/, `${20 + shift}`],
  ];
  const CANNOT_GUESS = /coupon|promo|discount|voucher|\bcode\b|image|photo|avatar|logo/;
  const SUBMITS = "button:not([type=button], [type=reset]), input[type=submit]";
  const count = { date: 0, time: 0 };
  /** @type {string[]} */
  const typed = [];
  let attached = false;

  const day = (/** @type {string} */ about) => {
    const later = count.date++;
    if (/birth|\bdob\b|\bbday/.test(about)) return "1990-05-15";
    const now = Date.now() - new Date().getTimezoneOffset() * 60_000;
    const tuesday = now + (9 - new Date().getDay() + 7 * shift) * DAY_MS;
    return new Date((sparing ? now : tuesday) + later * 2 * DAY_MS).toISOString().slice(0, 10);
  };
  const hour = () => `${Math.min(10 + count.time++, 17)}:00`;

  /** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} word */
  const candidates = (field, word) => {
    const { min, max } = /** @type {HTMLInputElement} */ (field);
    const words = [field.name.replace(/([A-Z])/g, " $1"), field.labels?.[0]?.innerText, field.autocomplete, field.inputMode, field.type];
    const about = words.join(" ").replaceAll("_", " ").toLowerCase();
    const isText = /^(text|textarea|search)$/.test(field.type);
    const format = field.type === "textarea" ? undefined : FORMATS.find(([pattern]) => pattern.test(about))?.[1];
    // What is there already stays, but for one text, so that an edit changes something.
    if (field.value) return isText && !format && typed.length === 0 && !/slug|code|locale|\d/.test(about + field.value[0]) ? [word] : [];
    if (!field.required && (CANNOT_GUESS.test(about) || (sparing && typed.length > 0))) return [];
    if (/^(email|text)$/.test(field.type) && /e-?mail/.test(about)) return [`${word.toLowerCase()}@example.com`];
    if (field.type === "date") return [day(about), min, max];
    if (field.type === "datetime-local") return [`${day(about)}T${hour()}`, min, max];
    if (field.type === "month") return [day(about).slice(0, 7), min, max];
    if (field.type === "time") return [hour(), min, max];
    if (field.type === "number") return [Number(format) ? String(format) : `${2 + shift}`, "2", min, max];
    const sentence = `${word} is a few plain words that were typed to see what becomes of them.`;
    const texts = field.type === "textarea" || field.minLength > word.length ? [sentence.padEnd(field.minLength, " more"), word] : [word];
    return [format ?? "", ...texts, word.toLowerCase(), field.placeholder, "12345", "AB12", "AB"];
  };

  /** React listens for the events, and ignores a value that was set through the element's own property. */
  const set = (/** @type {Field} */ field, /** @type {string} */ value) => Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  const announce = (/** @type {Field} */ field) => {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  };

  /** Radix's checkbox, radio and switch are buttons, each followed by a hidden field. @param {Field} field */
  const tick = (field) => {
    const drawn = field.ariaHidden === "true" && field.previousElementSibling;
    (drawn instanceof HTMLButtonElement ? drawn : field).click();
  };

  /** @param {HTMLInputElement} field */
  const attach = async (field) => {
    const canvas = new OffscreenCanvas(64, 64);
    canvas.getContext("2d")?.fillRect(0, 0, 64, 64);
    const files = new DataTransfer();
    const wantsPdf = /pdf/i.test(field.accept) && !/image\/(\*|png)|\.png/i.test(field.accept);
    const pdf = new File(["%PDF-1.4\n%%EOF\n"], "document.pdf", { type: "application/pdf" });
    files.items.add(wantsPdf ? pdf : new File([await canvas.convertToBlob()], "picture.png", { type: "image/png" }));
    field.files = files.files;
    attached = true; // A field that uploads at once empties itself.
    announce(field);
  };

  const state = () => fields.map((field) => `${field.value} ${/** @type {HTMLInputElement} */ (field).checked}`).join();
  const untouched = state();
  const found = fields.filter((field) => /^text(area)?$/.test(field.type)).map(({ name, value }) => [name, value.slice(0, 100)]);
  seen.typedIn = [];
  for (const [index, field] of fields.slice(0, 26).entries()) {
    if (field.name === skip) continue;
    const word = mark + String.fromCharCode(97 + index);
    const group = /** @type {HTMLInputElement[]} */ (fields.filter((other) => other.name === field.name));
    if (field instanceof HTMLSelectElement) {
      const option = [...field.options].find((choice) => choice.value && !choice.disabled);
      if (field.value || !option) continue;
      set(field, option.value);
      announce(field);
    } else if (field.type === "radio" || field.type === "checkbox") {
      const needed = field.required || field.type === "radio" || group.length > 1 || sparing;
      if (needed && !group.some((other) => other.checked)) tick(field);
    } else if (field.type === "file") {
      if (field.required || sparing) await attach(/** @type {HTMLInputElement} */ (field));
    } else {
      const was = field.value;
      const fits = (/** @type {string} */ value) =>
        value && (field.maxLength < 0 || value.length <= field.maxLength) && set(field, value) && field.validity.valid;
      if (!candidates(field, word).some(fits)) {
        set(field, was);
        continue;
      }
      announce(field);
      if (field.value.toLowerCase().includes(word.toLowerCase())) {
        typed.push(word.toLowerCase());
        seen.typedIn.push(field);
      }
    }
    await Promise.resolve(); // React renders in between, as it would for a person.
  }

  // A form of settings has all its values already, and would store nothing new.
  const submits = element?.matches("button:not([type=button])");
  const setting = fields.find((field) => submits && state() === untouched && /^(checkbox|number|select-one)$/.test(field.type));
  if (setting instanceof HTMLSelectElement) {
    set(setting, [...setting.options].find((option) => option.value && !option.selected && !option.disabled)?.value ?? setting.value);
    announce(setting);
  } else if (setting?.type === "number") {
    const was = setting.value;
    if (set(setting, String(Number(was) + 1)) && !setting.validity.valid) set(setting, was);
    announce(setting);
  } else if (setting) {
    tick(setting);
    await Promise.resolve();
  }

  const form = element?.closest("form");
  // A row of buttons, such as time slots or stars, may stand for a field.
  if (submits && !form?.querySelector("[aria-pressed=true], [role=radio][aria-checked=true]")) {
    const choices = `[type=button]:is([aria-pressed], [role=radio]${sparing ? ", button + button + button" : ""}):enabled`;
    /** @type {HTMLElement | null | undefined} */ (form?.querySelector(choices))?.click();
  }
  const invalid = fields.some((field) => field.willValidate && !field.validity.valid);
  // Where a form offers a choice, an optional field may count for only one side of it.
  const choice = form?.querySelector("select, [type=radio], [type=checkbox], [aria-pressed]");
  const branches = choice || form?.querySelectorAll(SUBMITS).length !== 1;
  const entries = fields.flatMap(({ name, labels, required, value }) => {
    // It may have been typed before another of the form's controls was tried.
    const word = /zqxmark[a-z]+/.exec(value.toLowerCase())?.[0];
    return word && (required || !branches) ? { name, label: labels?.[0]?.innerText ?? "", word } : [];
  });
  return { typed, entries, found: Object.fromEntries(found), filled: attached || state() !== untouched, invalid };
}

/**
 * Runs inside the page. Types into a search box, and gives the text that follows it.
 * @param {{key: string, query: string}} how
 */
export function search({ key, query }) {
  const box = /** @type {import("./controls.mjs").Watched} */ (window).eveableWatch.controls.get(key)?.element;
  if (!(box instanceof HTMLInputElement)) return "";
  const main = box.closest("section, main");
  const rest = document.createRange();
  rest.setStartAfter(box.form ?? box);
  if (main) rest.setEndAfter(main);
  const below = rest.cloneContents();
  for (const part of below.querySelectorAll("script, style, select, form")) part.remove();
  box.focus();
  Reflect.set(HTMLInputElement.prototype, "value", query, box);
  for (const type of ["input", "change"]) box.dispatchEvent(new Event(type, { bubbles: true }));
  const text = document.createTreeWalker(below, NodeFilter.SHOW_TEXT);
  let words = "";
  while (text.nextNode() && words.length < 400) words += `${text.currentNode.nodeValue}\n`;
  return words;
}

/**
 * Runs inside the page. Presses a button that stands beside a search box which has no form.
 * @param {string} key
 */
export function pressBeside(key) {
  const box = /** @type {import("./controls.mjs").Watched} */ (window).eveableWatch.controls.get(key)?.element;
  const buttons = box?.closest("form") ? [] : (box?.parentElement?.parentElement?.querySelectorAll("button") ?? []);
  const searches = (/** @type {string} */ html) => /search|find|\bgo\b|filter|apply/i.test(html) && !/clear|reset/i.test(html);
  [...buttons].find((button) => searches(button.outerHTML))?.click();
}
