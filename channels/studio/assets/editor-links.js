// A link to the project's page with ?edit=PATH opens the editor at that place.
import { find, on } from "./dom.js";

const PANELS = new Map([["/theme", "theme"], ["/sections", "sections"], ["/placeholders", "details"]]);
const PART = /^(\/sections\/[^/]+)(\/items(\/\d+)?)?(?:\/([a-z]+))?/;
const LINKS = '#transcript .prose a[href*="?edit="]';

/**
 * @param {string} path
 * @param {{ model: import("./editor-model.js").Model, mirror: import("./editor-mirror.js").Mirror, panel: import("./editor-panel.js").Panel }} editor
 * @param {string} why
 */
export function goTo(path, { model, mirror, panel }, why) {
  const detail = model.outline.details.find(({ target }) => target === path || target === `${path}/text`);
  const [, section, items = "", number, field] = PART.exec(path) ?? [];
  if (PANELS.has(path)) panel.show(PANELS.get(path) ?? "", why);
  else if (detail) {
    panel.show("details", why);
    panel.details.focus(detail.target);
  } else if (!section) mirror.reveal({ part: path }, path === "/logo" ? "choose" : "type");
  else if (!model.part(section)) panel.show("sections", why);
  else if (items && !(number && model.part(section + items))) {
    panel.show("sections", why);
    panel.sections.offerItem(section);
    mirror.reveal({ part: section });
  } else mirror.reveal({ part: section + items, field }, field ? "type" : "choose");
}

/** @param {string} address */
function placeIn(address) {
  const { pathname, searchParams } = new URL(address);
  // The studio may be open under another of its names.
  const isHere = pathname.split("/")[2] === location.pathname.split("/")[2];
  return isHere ? searchParams.get("edit") : null;
}

/**
 * Follows such a link: the page's own address, one that is clicked, or one that has just come in a reply.
 * @param {(path: string, why: string) => void} open
 * @param {HTMLTextAreaElement} messageBox
 */
export function followLinks(open, messageBox) {
  const asked = placeIn(location.href);
  if (asked !== null) {
    history.replaceState(null, "", location.pathname);
    open(asked, "");
  }
  on("click", LINKS, (link, event) => {
    const path = placeIn(/** @type {HTMLAnchorElement} */ (link).href);
    if (path === null || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    open(path, "");
  });
  const replyOf = (/** @type {Element} */ link) => link.closest(".block")?.id;
  const seen = new Set([...document.querySelectorAll(LINKS)].map(replyOf));
  new MutationObserver(() => {
    const link = /** @type {HTMLAnchorElement | undefined} */ ([...document.querySelectorAll(LINKS)].at(-1));
    if (!link || seen.has(replyOf(link))) return;
    seen.add(replyOf(link));
    const path = placeIn(link.href);
    // A quick reply can come before the box has let go of the message that it answers.
    const sent = [...document.querySelectorAll("#transcript .bubble")].at(-1)?.querySelector(":scope > p[dir]")?.textContent;
    const isTyping = !["", sent].includes(messageBox.value.trim());
    // A list of placeholders is an offer and no answer. On a phone the editor would hide the reply.
    const isWelcome = !isTyping && document.hasFocus() && matchMedia("(width > 52rem)").matches && find("#project").dataset.tab === "preview";
    if (path !== null && path !== "/placeholders" && isWelcome) open(path, link.closest(".prose")?.textContent?.trim() ?? "");
  }).observe(find("#transcript"), { childList: true, subtree: true });
}
