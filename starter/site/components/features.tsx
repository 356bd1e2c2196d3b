import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Features({ layout = "cards", ...block }: Block<"cards" | "columns" | "list">) {
  return (
    <Section kind={layout === "list" ? "features aside" : "features tiled"} layout={layout} {...block}>
      <Items items={block.items} itemClass={layout === "cards" ? "card" : undefined}>
        {(item) => <Entry item={item} />}
      </Items>
    </Section>
  );
}
