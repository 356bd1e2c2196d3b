// Runs inside the studio's preview frame. It reports the page's address and, when asked, the element that the user picks.
// The editor is loaded only once the studio has a use for it.
(() => {
  const MAX_TEXT = 300;
  const MAX_DEPTH = 6;
  const CANDIDATES = "h1, h2, h3, h4, p, li, a, button, img, label, input, textarea, select";
  const POINTER_EVENTS = ["click", "auxclick", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "submit"];

  const tag = /** @type {HTMLScriptElement} */ (document.currentScript);
  const studios = (tag.dataset.studio ?? "").split(" ");
  tag.remove();

  /** The origin that last spoke to us. */
  let studio = "";
  let picking = false;
  /** @type {Element | undefined} */
  let current;
  /** @type {Promise<(message: any) => unknown> | undefined} */
  let editor;

  const outline = document.createElement("eveable-outline");
  outline.style.cssText =
    "position:fixed;z-index:2147483647;pointer-events:none;border-radius:3px;outline:2px solid #5b4ee6;box-shadow:0 0 0 4px #fff9;background:#5b4ee61a";

  /** @param {object} message */
  const tell = (message) => studio && parent.postMessage(message, studio);
  const tellPlace = () => tell({ type: "eveable:place", path: location.pathname + location.search });

  /** @param {Element | undefined} element */
  function highlight(element) {
    current = element;
    if (!element) return outline.remove();
    const { left, top, width, height } = element.getBoundingClientRect();
    Object.assign(outline.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    if (!outline.isConnected) document.documentElement.append(outline);
  }

  /** @param {Element | null | undefined} element */
  function textOf(element) {
    const text = (element instanceof HTMLElement && element.innerText) || ["alt", "aria-label", "placeholder"].map((name) => element?.getAttribute(name)).find(Boolean);
    return (text ?? "").replace(/\s+/g, " ").trim().slice(0, MAX_TEXT);
  }

  /** @param {Element} element */
  function selectorOf(element) {
    const parts = [];
    for (let node = element; node.parentElement && node !== document.body && parts.length < MAX_DEPTH; node = node.parentElement) {
      if (node.id) {
        parts.unshift(`${node.localName}#${CSS.escape(node.id)}`);
        break;
      }
      const name = node.localName;
      const alike = [...node.parentElement.children].filter((sibling) => sibling.localName === name);
      parts.unshift(alike.length > 1 ? `${name}:nth-of-type(${alike.indexOf(node) + 1})` : name);
    }
    return parts.join(" > ");
  }

  /** @param {Element} element */
  function summarise(element) {
    const heading = element.closest("section, article, form, header, footer, main")?.querySelector("h1, h2, h3");
    return { tag: element.localName, text: textOf(element), selector: selectorOf(element), section: textOf(heading), path: location.pathname };
  }

  /** @param {Element} element */
  async function pick(element) {
    const described = await import("./editor/describe.js").then(({ describeElement }) => describeElement(element), () => undefined);
    tell({ type: "eveable:picked", ...summarise(element), element: described });
  }

  /** @param {Event} event */
  const targetOf = ({ target }) => (target instanceof Element ? (target.closest("svg") ?? target) : undefined);

  /** @param {number} step */
  function move(step) {
    const all = [...document.querySelectorAll(CANDIDATES)].filter((element) => {
      const { width, height, bottom, right } = element.getBoundingClientRect();
      return width > 1 && height > 1 && bottom + scrollY > 0 && right + scrollX > 0;
    });
    const next = all.at((all.indexOf(current ?? document.body) + step) % all.length);
    next?.scrollIntoView({ block: "nearest", behavior: "instant" });
    highlight(next);
  }

  addEventListener("message", (event) => {
    if (event.source !== parent || !studios.includes(event.origin)) return;
    if (event.data?.type === "eveable:scroll") scrollTo({ top: event.data.top, behavior: "instant" });
    if (event.data?.type === "eveable:edit") {
      editor ??= import("./editor/main.js").then(({ start }) => start({ tell, summarise }));
      void editor.then((hear) => hear(event.data));
    }
    if (event.data?.type !== "eveable:mode") return;
    studio = event.origin;
    picking = event.data.picking === true;
    highlight(undefined);
    tellPlace();
  });
  addEventListener("pointermove", (event) => picking && highlight(targetOf(event)), true);
  addEventListener("scroll", () => picking && highlight(current), true);
  addEventListener("scroll", () => tell({ type: "eveable:scrolled", top: scrollY }), { passive: true });
  for (const name of POINTER_EVENTS) {
    addEventListener(name, (event) => {
      if (!picking) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      const target = targetOf(event);
      if (name === "click" && target) void pick(target);
    }, true);
  }
  addEventListener("keydown", (event) => {
    if (!picking || event.key === "Tab") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === "Escape") tell({ type: "eveable:cancelled" });
    else if (event.key === "Enter" && current) void pick(current);
    else if (event.key === "ArrowDown" || event.key === "ArrowRight") move(1);
    else if (event.key === "ArrowUp" || event.key === "ArrowLeft") move(-1);
  }, true);
  /** @type {{navigation?: EventTarget}} */ (window).navigation?.addEventListener("currententrychange", tellPlace);
})();
