// These functions run inside the page, so each stands alone.

/**
 * Loads the images that would wait for scrolling, so that they are checked and pictured too.
 * @param {number} patienceMs
 */
export async function loadImages(patienceMs) {
  const loaded = Array.from(document.images, (image) => {
    image.loading = "eager";
    return image.decode();
  });
  const patience = new Promise((resolve) => setTimeout(resolve, patienceMs));
  await Promise.race([Promise.allSettled([...loaded, document.fonts.ready]), patience]);
}

/** Describes what the page shows. */
export function inspect() {
  const MAX_LINKS = 300;
  const root = document.documentElement;
  const body = document.body ?? root;
  const elements = Array.from(body.querySelectorAll("*"));
  const visible = (/** @type {Element} */ element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
  };
  const drawn = "img, svg, canvas, video, iframe, input, button, select, textarea";
  const blank = !body.innerText?.trim() && !elements.some((element) => element.matches(drawn) && visible(element));

  const overflowPixels = Math.max(0, root.scrollWidth - root.clientWidth);
  const clipped = (/** @type {Element} */ element) => {
    for (let parent = element.parentElement; parent && parent !== body; parent = parent.parentElement) {
      if (getComputedStyle(parent).overflowX !== "visible") return true;
    }
    return false;
  };
  const sticksOut = (/** @type {Element} */ element) => {
    const { left, right } = element.getBoundingClientRect();
    const width = Math.max(right - left, getComputedStyle(element).overflowX === "visible" ? element.scrollWidth : 0);
    return (left + width > root.clientWidth + 1 || right - width < -1) && visible(element) && !clipped(element);
  };
  const overflowing = overflowPixels > 0 ? elements.findLast(sticksOut) : undefined;

  /** @type {Set<string>} */
  const links = new Set();
  /** @type {Set<string>} */
  const deadAnchors = new Set();
  for (const link of document.links) {
    if (link.origin !== location.origin) continue;
    if (link.pathname !== location.pathname) {
      links.add(link.pathname + link.search);
    } else if (link.getAttribute("href") === "#") {
      deadAnchors.add("#");
    } else if (link.hash && link.hash !== "#top") {
      const raw = link.hash.slice(1);
      const names = [raw, new URLSearchParams(`id=${raw.replaceAll("+", "%2B")}`).get("id") ?? raw];
      if (!names.some((id) => document.getElementById(id) ?? document.getElementsByName(id)[0])) deadAnchors.add(`#${names[1]}`);
    }
  }

  // An error boundary hides a crash from the browser, but not from React's own tree.
  let crashed = false;
  const container = Object.entries(document).find(([key]) => key.startsWith("__reactContainer"))?.[1];
  for (const fibers = [container?.stateNode?.current]; fibers.length > 0; ) {
    const fiber = fibers.pop();
    if (!fiber) continue;
    crashed ||= Boolean(fiber.type?.getDerivedStateFromError && fiber.stateNode?.state?.error);
    fibers.push(fiber.child, fiber.sibling);
  }

  return {
    blank,
    starter: document.querySelector("[data-eveable-starter]") !== null,
    errorPage: crashed,
    overflowPixels,
    overflowElement: overflowing?.outerHTML.slice(0, 200) ?? "",
    links: [...links].slice(0, MAX_LINKS),
    deadAnchors: [...deadAnchors].slice(0, MAX_LINKS),
  };
}

/** Runs axe-core, which must be loaded. */
export async function audit() {
  const { axe } = /** @type {{axe: typeof import("axe-core")}} */ (/** @type {unknown} */ (window));
  const { violations } = await axe.run({ resultTypes: ["violations"], iframes: false, preload: false });
  return violations.map(({ id, impact, help, nodes }) => ({
    rule: id,
    impact,
    help,
    count: nodes.length,
    element: nodes[0].html.slice(0, 200),
    advice: nodes[0].failureSummary?.slice(0, 400),
  }));
}
