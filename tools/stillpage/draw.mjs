// Runs in the sandbox. For each NAME it is given, it draws NAME.cjs with NAME.css, and it prints all of them as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// Not named require, or the type check would look for packages that only the sandbox has.
const load = createRequire(import.meta.url);
const { createElement } = load("react");
const { renderToStaticMarkup } = load("react-dom/server");
const { PathnameContext } = load("next/dist/shared/lib/hooks-client-context.shared-runtime");

const FONT_IMPORT = /@import "(@fontsource[^"]+)";/g;
const TAILWIND_IMPORT = '@import "tailwindcss";';
/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/**
 * The faces of a family that a text needs, each with its file inside.
 * @param {string} sheet
 * @param {string} text
 */
function facesOf(sheet, text) {
  const path = load.resolve(sheet);
  const letters = Array.from(new Set(text + text.toUpperCase()), (letter) => letter.codePointAt(0) ?? 0);
  /** @param {string} face */
  const isNeeded = (face) =>
    [...face.matchAll(/U\+(\w+)(?:-(\w+))?/g)].some(([, from = "", to = from]) =>
      letters.some((letter) => letter >= parseInt(from, 16) && letter <= parseInt(to, 16)),
    );
  return (readFileSync(path, "utf8").match(/@font-face {[^}]+}/g) ?? [])
    .filter(isNeeded)
    .join("\n")
    .replace(/url\((.+?)\)/g, (_, file) => `url(data:font/woff2;base64,${readFileSync(join(dirname(path), file), "base64")})`);
}

/**
 * @param {string} styles
 * @param {string} markup
 * @returns {Promise<string>}
 */
async function withTailwind(styles, markup) {
  if (!styles.includes(TAILWIND_IMPORT)) return styles;
  const tailwind = readFileSync(load.resolve("tailwindcss/index.css"), "utf8");
  const compiler = await load("tailwindcss").compile(styles.replace(TAILWIND_IMPORT, () => tailwind));
  const classes = [...markup.matchAll(/ class="([^"]*)"/g)].map(([, names]) => names).join(" ");
  return compiler.build(classes.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity).split(" "));
}

/** @param {string} name */
async function draw(name) {
  const { Layout, Page } = load(`./${name}.cjs`);
  const markup = renderToStaticMarkup(createElement(PathnameContext, { value: "/" }, createElement(Layout, null, createElement(Page))));
  const styles = readFileSync(`${name}.css`, "utf8");
  const fonts = [...styles.matchAll(FONT_IMPORT)].map(([, sheet = ""]) => facesOf(sheet, markup));
  return { markup, styles: [...fonts, await withTailwind(styles.replace(FONT_IMPORT, ""), markup)].join("\n") };
}

process.stdout.write(JSON.stringify(await Promise.all(process.argv.slice(2).map(draw))));
