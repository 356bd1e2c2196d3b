import { call } from "./api.js";

const MAX_PER_DRAFT = 100;
const AFTER = 120;

/** @typedef {import("./code-lists.js").Match} Match */

/** @param {string} path @param {string} text @param {RegExp} pattern @returns {Match[]} */
function matchesIn(path, text, pattern) {
  return text.split("\n").flatMap((content, index) => {
    const found = pattern.exec(content);
    if (!found) return [];
    const [start, end] = [found.index, found.index + found[0].length];
    const before = content.slice(0, start).trimStart();
    return { path, line: index + 1, column: start + 1, before, text: found[0], after: content.slice(end, end + AFTER) };
  });
}

/**
 * Searches the files as the person has them: the server looks in the version, and what was typed over it is searched here.
 * @param {import("./code-project.js").Code} code
 * @param {string} query
 */
export async function search(code, query) {
  /** @type {{ matches: Match[], more: boolean }} */
  const found = await call(`GET ${code.api}/code/search?${new URLSearchParams({ q: query, version: String(code.version) })}`);
  const pattern = new RegExp(query.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&"), "iu");
  const stored = Map.groupBy(found.matches, (match) => match.path);
  const paths = code.paths.toSorted();
  const matches = paths.flatMap((path) => {
    const { text, from = path } = code.draft.edits.get(path) ?? {};
    if (text === undefined) return (stored.get(from) ?? []).map((match) => ({ ...match, path }));
    const typed = matchesIn(path, text, pattern);
    found.more ||= typed.length > MAX_PER_DRAFT;
    return typed.slice(0, MAX_PER_DRAFT);
  });
  return { named: paths.filter((path) => pattern.test(path)), matches, more: found.more };
}
