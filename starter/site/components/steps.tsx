import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Steps({ layout = "row", ...block }: Block<"row" | "list">) {
  return (
    <Section kind={layout === "list" ? "steps aside" : "steps tiled"} layout={layout} {...block}>
      <Items items={block.items} as="ol">
        {(item) => <Entry item={{ ...item, icon: undefined }} />}
      </Items>
    </Section>
  );
}
