// The types of the generated bundle.
export * from "../codemirror/entry.js";
