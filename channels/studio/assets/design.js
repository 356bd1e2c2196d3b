const COLOURS = ["page", "text", "primary", "secondary", "accent", "muted"];

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** @param {string} name */
function loadFont(name) {
  if (!loading.has(name)) {
    const face = new FontFace(`sample-${name}`, `url("/studio/fonts/${encodeURIComponent(name)}")`, { weight: "100 900" });
    document.fonts.add(face);
    loading.set(name, face.load());
  }
  return loading.get(name);
}

/** Paints its contents in a design's colours and, once they have come, its fonts. */
class DesignSample extends HTMLElement {
  connectedCallback() {
    const { heading = "", body = "" } = this.dataset;
    for (const name of COLOURS) {
      const colour = this.dataset[name] ?? "";
      if (CSS.supports("color", colour)) this.style.setProperty(`--sample-${name}`, colour);
    }
    this.style.setProperty("--sample-heading", CSS.escape(`sample-${heading}`));
    this.style.setProperty("--sample-body", CSS.escape(`sample-${body}`));
    // Until then, or if they never do, the caption says that the type is a stand-in.
    void Promise.allSettled([heading, body].map(loadFont)).then((results) => {
      this.classList.toggle("true-type", results.every(({ status }) => status === "fulfilled"));
    });
  }
}

customElements.define("design-sample", DesignSample);
