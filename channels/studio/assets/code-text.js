import * as cm from "./codemirror.js";

/** @typedef {{ path: string, line: number, column: number, message: string }} Problem */

const { tags } = cm;
const MAX_UNDERLINED = 60;

const colours = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.heading], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.regexp, tags.url], color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.color], color: "var(--code-number)" },
  { tag: [tags.tagName, tags.typeName, tags.className, tags.link], color: "var(--code-tag)" },
  { tag: [tags.attributeName, tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--code-attribute)" },
  { tag: [tags.comment, tags.meta], color: "var(--muted)" },
]);

const field = { border: "1px solid var(--strong-line)", borderRadius: "0.375rem", background: "var(--surface)", color: "inherit", font: "inherit" };

const theme = cm.EditorView.theme({
  "&": { height: "100%", color: "var(--text)", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--code-font)", scrollbarWidth: "thin" },
  ".cm-content": { padding: "0.5rem 0 4rem" },
  ".cm-line": { padding: "0 1rem 0 0.5rem" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.75rem", paddingRight: "0.625rem" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "light-dark(#00000007, #ffffff09)" },
  ".cm-activeLineGutter": { color: "var(--text)" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "light-dark(#e2defe, #37335f)" },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "var(--hover)" },
  ".cm-searchMatch": { background: "var(--waiting-wash)", outline: "1px solid var(--waiting)" },
  ".cm-searchMatch-selected": { background: "var(--waiting-wash)", outlineWidth: "2px" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-lintRange-error": { backgroundImage: "none", textDecoration: "underline wavy var(--bad) 1px", textDecorationSkipInk: "none", textUnderlineOffset: "3px" },
  ".cm-tooltip": { ...field, overflow: "hidden", borderRadius: "0.5rem", boxShadow: "var(--lift)", fontSize: "0.8125rem" },
  ".cm-diagnostic": { maxWidth: "36rem", margin: "0", padding: "0.375rem 0.625rem", borderLeft: "3px solid var(--bad)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "var(--code-font)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.125rem 0.625rem" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-wash)", color: "var(--accent)" },
  ".cm-panels": { zIndex: "1", borderColor: "var(--line)", background: "var(--page)", color: "inherit", fontSize: "0.8125rem" },
  ".cm-panel.cm-search": { padding: "0.375rem 2rem 0.375rem 0.75rem" },
  ".cm-panel.cm-search label": { fontSize: "inherit", verticalAlign: "middle" },
  ".cm-panel.cm-search input[type=checkbox]": { accentColor: "var(--accent)", verticalAlign: "-0.125rem" },
  ".cm-panel.cm-search [name=close]": { top: "0.5rem", right: "0.625rem", color: "inherit", fontSize: "1.125rem" },
  ".cm-search :focus-visible": { outline: "2px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-textfield::placeholder": { color: "var(--muted)", opacity: "1" },
  ".cm-textfield, .cm-button, .cm-button:active": { ...field, padding: "0.1875rem 0.5rem" },
});

/** @param {string} path */
function languageOf(path) {
  const ending = path.split(".").pop()?.toLowerCase() ?? "";
  if (/^[cm]?[jt]sx?$/.test(ending)) return cm.javascript({ typescript: ending.includes("t"), jsx: !ending.endsWith("ts") });
  if (ending === "css") return cm.css();
  if (ending === "json") return cm.json();
  if (ending === "md") return cm.markdown();
  return ending === "sql" ? cm.sql({ dialect: cm.PostgreSQL }) : [];
}

/** Chromium, left to type over a selection, carries its look over in an inline style, which the policy refuses. */
const typingOverSelection = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || !cancelable || from === to || state.readOnly) return false;
    const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(cm.EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
    return true;
  },
});

const searchWords = {
  next: "Next", previous: "Previous", all: "All", replace: "Replace", "replace all": "Replace all",
  "match case": "Match case", regexp: "Pattern", "by word": "Whole words",
};

const basics = [
  cm.lineNumbers(),
  cm.highlightActiveLine(),
  cm.highlightActiveLineGutter(),
  cm.highlightSpecialChars(),
  cm.highlightSelectionMatches(),
  cm.drawSelection(),
  cm.history(),
  cm.indentOnInput(),
  cm.bracketMatching(),
  cm.closeBrackets(),
  cm.autocompletion({ icons: false }),
  cm.search({ top: true }),
  cm.syntaxHighlighting(colours),
  cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.searchKeymap, ...cm.historyKeymap, ...cm.lintKeymap, cm.indentWithTab]),
  cm.EditorState.allowMultipleSelections.of(true),
  cm.EditorState.tabSize.of(2),
  // A lone carriage return in a file is kept, and one that is pasted ends a line.
  cm.EditorState.lineSeparator.of("\n"),
  cm.EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  cm.EditorView.lineWrapping,
  cm.EditorState.phrases.of(searchWords),
  typingOverSelection,
  theme,
];

/** The one change that turns a text into another, so that a cursor outside it stays. @param {string} old @param {string} text */
function changeBetween(old, text) {
  const shortest = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

/** @param {cm.EditorState} state @param {number} number @param {number} column */
function offsetOf({ doc }, number, column) {
  const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return column ? Math.min(line.from + column - 1, line.to) : line.from + Math.max(0, line.text.search(/\S/));
}

/** CodeMirror, with an undo history and a place for each file that it has shown. */
export class TextArea {
  path = "";
  #key = "";
  /** @type {Map<string, cm.EditorState>} */
  #states = new Map();
  /** @type {Map<string, ReturnType<cm.EditorView["scrollSnapshot"]>>} */
  #scrolls = new Map();
  #view;
  #typed;

  /**
   * @param {HTMLElement} host
   * @param {(path: string, text: string, before: string) => void} typed
   */
  constructor(host, typed) {
    // In a shadow root CodeMirror constructs its stylesheet, which the policy allows, and adds no style element, which it does not.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new cm.EditorView({ root, parent: root });
    this.#typed = cm.EditorView.updateListener.of(({ docChanged, transactions, state, startState }) => {
      if (docChanged && !transactions[0]?.annotation(cm.Transaction.remote)) typed(this.path, state.doc.toString(), startState.doc.toString());
    });
    this.#view.scrollDOM.addEventListener("scroll", () => host.offsetParent && this.#scrolls.set(this.#key, this.#view.scrollSnapshot()));
  }

  /** @param {string} path @param {string} text @param {boolean} readOnly @returns {boolean} whether it showed something else before */
  show(path, text, readOnly) {
    const view = this.#view;
    const key = `${readOnly} ${path}`;
    const isOther = key !== this.#key;
    if (isOther) {
      this.#states.set(this.#key, view.state);
      [this.#key, this.path] = [key, path];
      const attributes = cm.EditorView.contentAttributes.of({ "aria-label": `Code of ${path}`, tabindex: "0" });
      const extensions = [basics, languageOf(path), cm.EditorState.readOnly.of(readOnly), attributes, this.#typed];
      view.setState(this.#states.get(key) ?? cm.EditorState.create({ doc: text, extensions }));
      this.restoreScroll();
    }
    const old = view.state.doc.toString();
    if (old !== text) view.dispatch({ changes: changeBetween(old, text), annotations: [cm.Transaction.remote.of(true), cm.Transaction.addToHistory.of(false)] });
    return isOther || old !== text;
  }

  restoreScroll() {
    this.#view.dispatch({ effects: this.#scrolls.get(this.#key) ?? cm.EditorView.scrollIntoView(0) });
  }

  focus() {
    this.#view.focus();
  }

  /** @param {number} line @param {number} column 0 is the line's first word @param {number} length of what to select */
  goTo(line, column, length) {
    const { state } = this.#view;
    const anchor = offsetOf(state, line, column);
    const head = Math.min(anchor + length, state.doc.length);
    this.#view.dispatch({ selection: { anchor, head }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  /** The compiler says only where each begins, so the token there is underlined. @param {Problem[]} problems */
  mark(problems) {
    const { state } = this.#view;
    const diagnostics = problems.map(({ line, column, message }) => {
      const from = offsetOf(state, line, column);
      const token = cm.syntaxTree(state).resolveInner(from, 1);
      const end = token.from === from && token.to - from <= MAX_UNDERLINED ? token.to : (state.wordAt(from)?.to ?? from);
      return { from, to: Math.min(Math.max(end, from + 1), state.doc.lineAt(from).to), message, severity: /** @type {const} */ ("error") };
    });
    this.#view.dispatch(cm.setDiagnostics(state, diagnostics));
  }
}
