// Runs inside the preview's frame. It marks the elements that comments are pinned on, and leads to one when asked.
(() => {
  /** @typedef {{id: string, number: number | string, path: string, selector: string, tag: string, text: string}} Pin */
  const SIZE = 26;
  const LOOK_AGAIN_MS = 250;
  // A page may still be fetching what the pin is on.
  const MAX_LOOKS = 8;

  const studios = (/** @type {HTMLScriptElement} */ (document.currentScript).dataset.studio ?? "").split(" ");
  let studio = "";
  /** @type {{pin: Pin, mark: HTMLElement, element?: Element}[]} */
  let shown = [];
  /** @type {Element | undefined} */
  let revealed;
  let timer = 0;

  const layer = document.createElement("eveable-pins");
  layer.ariaHidden = "true"; // The list beside the frame has the same, for keyboards and screen readers.
  layer.style.cssText = "position:fixed;inset:0;z-index:2147483646;overflow:hidden;pointer-events:none";
  const marks = document.createElement("eveable-marks");
  marks.style.pointerEvents = "auto";
  const halo = document.createElement("eveable-halo");
  halo.style.cssText = "position:absolute;border-radius:4px;outline:2px solid #5244dc;outline-offset:3px;box-shadow:0 0 0 7px #fff9";
  layer.append(halo, marks);

  /** @param {Element} element */
  const wordsOf = (element) => ((element instanceof HTMLElement && element.innerText) || element.getAttribute("alt") || "").replace(/\s+/g, " ").trim();

  /** @param {string} selector */
  function visible(selector) {
    try {
      return [...document.querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);
    } catch {
      return []; // The selector is the client's, and may be none.
    }
  }

  /**
   * An edit may move an element or reword it, and seldom does both.
   * @param {Pin} pin
   */
  function locate({ path, selector, tag, text }) {
    if (path !== location.pathname || !selector) return undefined;
    /** @param {Element} element */
    const saysIt = (element) => text !== "" && wordsOf(element).startsWith(text);
    const inPlace = visible(selector);
    return inPlace.find(saysIt) ?? visible(tag).find(saysIt) ?? inPlace[0];
  }

  function draw() {
    /** @type {Map<Element, number>} */
    const earlier = new Map();
    for (const { mark, element } of shown) {
      const box = element?.getBoundingClientRect();
      mark.style.display = box && box.bottom > 0 && box.top < innerHeight ? "block" : "none";
      if (!element || !box) continue;
      const place = earlier.get(element) ?? 0;
      earlier.set(element, place + 1);
      mark.style.left = `${Math.max(4, box.left - SIZE * 0.75) + place * (SIZE + 4)}px`;
      mark.style.top = `${Math.max(4, box.top - SIZE * 0.75)}px`;
    }
    const { left = 0, top = 0, width = 0, height = 0 } = revealed?.getBoundingClientRect() ?? {};
    Object.assign(halo.style, { display: width ? "block" : "none", left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  }

  function look() {
    for (const one of shown) {
      if (!one.element?.isConnected || one.pin.path !== location.pathname) one.element = locate(one.pin);
    }
    draw();
  }

  /** @param {Pin} pin */
  function markFor(pin) {
    const mark = document.createElement("eveable-pin");
    mark.textContent = String(pin.number);
    mark.style.cssText = `position:absolute;box-sizing:border-box;min-width:${SIZE}px;height:${SIZE}px;padding:0 4px;border:2px solid #fff;
      border-radius:13px 13px 3px 13px;background:#5244dc;color:#fff;box-shadow:0 2px 8px #0006;font:600 12px/22px system-ui,sans-serif;
      letter-spacing:0;text-align:center;cursor:pointer`;
    mark.addEventListener("click", () => parent.postMessage({ type: "eveable:pin-opened", id: pin.id }, studio));
    return mark;
  }

  /** @param {Pin[]} pins */
  function show(pins) {
    shown = pins.map((pin) => ({ pin, mark: markFor(pin) }));
    marks.replaceChildren(...shown.map(({ mark }) => mark));
    revealed = undefined;
    clearInterval(timer);
    if (pins.length === 0) return layer.remove();
    document.documentElement.append(layer);
    timer = window.setInterval(look, LOOK_AGAIN_MS);
    look();
  }

  /**
   * @param {Pin} pin
   * @param {number} looks
   */
  function reveal(pin, looks) {
    revealed = locate(pin);
    const found = pin.selector ? revealed !== undefined : pin.path === location.pathname;
    if (!found && looks < MAX_LOOKS) return void setTimeout(reveal, LOOK_AGAIN_MS, pin, looks + 1);
    // Not scrollIntoView, which would move the page around the frame too.
    const box = revealed?.getBoundingClientRect();
    if (found) scrollBy({ top: box ? box.top - Math.max(SIZE * 3, (innerHeight - box.height) / 2) : -scrollY, behavior: "instant" });
    if (revealed) document.documentElement.append(layer);
    draw();
    parent.postMessage({ type: "eveable:pin-revealed", found }, studio);
  }

  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !studios.includes(origin)) return;
    studio = origin;
    if (data?.type === "eveable:pins") show(data.pins);
    else if (data?.type === "eveable:mode") marks.style.pointerEvents = data.picking ? "none" : "auto";
    else if (data?.type === "eveable:reveal") {
      if (data.travel && data.pin.path !== location.pathname) location.replace(location.origin + data.pin.path);
      else reveal(data.pin, 0);
    }
  });
  for (const name of ["scroll", "resize"]) addEventListener(name, () => layer.isConnected && draw(), true);
})();
