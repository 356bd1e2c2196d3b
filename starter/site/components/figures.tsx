import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Figures(block: Block) {
  return (
    <Section kind="figures tiled" {...block}>
      <Items items={block.items}>{(item) => <Entry item={item} as="p" />}</Items>
    </Section>
  );
}
