import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Menu({ layout = "columns", ...block }: Block<"columns" | "single">) {
  return (
    <Section kind={layout === "single" ? "menu aside" : "menu"} layout={layout} {...block}>
      <Items items={block.items}>{(item) => <Entry item={item} as="p" />}</Items>
    </Section>
  );
}
