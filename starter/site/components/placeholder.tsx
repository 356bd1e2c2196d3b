import { labels } from "@/site";

/** Marks content that the owner has yet to supply. */
export function Placeholder() {
  return <span className="placeholder">{labels.placeholder}</span>;
}
