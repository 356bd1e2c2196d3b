import { attempt, fieldsOf } from "./actions.js";
import { call } from "./api.js";
import { encode } from "./composer.js";
import { find, on, report } from "./dom.js";

const form = find("#brand", { as: HTMLFormElement });
const sample = find("#brand-sample");
const chooser = find("[type=file]", { within: form, as: HTMLInputElement });
const field = (/** @type {string} */ name) => find(`[name=${name}]`, { within: form, as: HTMLInputElement });
const pen = new OffscreenCanvas(1, 1).getContext("2d");
const loadedFonts = new Set();

/** @type {File | undefined} a logo that has yet to be saved */
let chosen;

/** @param {string} typed a colour's name or code, with or without its # */
function hexOf(typed) {
  const colour = [typed, `#${typed}`].find((text) => CSS.supports("color", text));
  if (!colour || !pen) return "";
  pen.fillStyle = colour;
  return String(pen.fillStyle).startsWith("#") ? String(pen.fillStyle) : "";
}

/** @param {string} family */
function fontOf(family) {
  const name = family.toLowerCase().replaceAll(" ", "-");
  if (name && !loadedFonts.has(name)) {
    loadedFonts.add(name);
    document.fonts.add(new FontFace(name, `url(/studio/fonts/${name})`, { weight: "100 900", display: "swap" }));
  }
  return name && `"${name}", system-ui`;
}

function paint() {
  const kit = fieldsOf(form);
  for (const name of ["primary", "accent", "background"]) {
    const [hex, picker] = [hexOf(kit[name].trim()), find(`[data-for=${name}]`, { as: HTMLInputElement })];
    picker.value = hex || "#ffffff";
    picker.classList.toggle("unset", !hex);
    sample.style.setProperty(`--kit-${name}`, hex);
  }
  sample.style.setProperty("--kit-heading", fontOf(kit.headingFont));
  sample.style.setProperty("--kit-body", fontOf(kit.bodyFont));
  find("strong", { within: sample }).textContent = kit.name || "Your name";
}

function showLogo() {
  const saved = field("logo").value;
  const src = chosen ? URL.createObjectURL(chosen) : saved && `/api/v1/brand/logo?${saved}`;
  for (const image of document.querySelectorAll("main img")) Object.assign(image, src ? { src, hidden: false } : { hidden: true });
  find("#remove-logo").hidden = !src;
}

on("input", "#brand [name], #brand [data-for]", (source) => {
  if (source instanceof HTMLInputElement && source.dataset.for) field(source.dataset.for).value = source.value;
  report(form, "", "plain");
  paint();
});
on("click", "#choose-logo", () => chooser.click());
on("click", "#remove-logo", () => {
  [chosen, field("logo").value] = [undefined, ""];
  showLogo();
  find("#choose-logo").focus();
});
chooser.addEventListener("change", () => {
  chosen = chooser.files?.[0] ?? chosen;
  chooser.value = "";
  showLogo();
});

async function save() {
  const newLogo = chosen && (await encode(chosen)).data;
  const saved = await call("PUT /api/v1/brand", { ...fieldsOf(form), newLogo }, form.dataset.revision);
  [chosen, field("logo").value, form.dataset.revision] = [undefined, saved.logo ?? "", saved.revision];
  showLogo();
  report(form, "Saved. New designs follow it.", "good");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void attempt(form, save, async () => location.reload());
});
paint();
showLogo();
