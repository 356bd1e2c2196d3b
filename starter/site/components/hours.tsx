import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Hours(block: Block) {
  return (
    <Section kind="hours aside" {...block}>
      <div className="card">
        <Items items={block.items}>{(item) => <Entry item={item} as="p" />}</Items>
      </div>
    </Section>
  );
}
