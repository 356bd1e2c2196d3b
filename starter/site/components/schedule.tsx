import { Entry, Items } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Schedule(block: Block) {
  return (
    <Section kind="schedule aside" {...block}>
      <Items items={block.items} as="ol">
        {({ value, ...item }) => (
          <>
            <p className="time">
              <bdi>{value}</bdi>
            </p>
            <div className="event">
              <Entry item={item} />
            </div>
          </>
        )}
      </Items>
    </Section>
  );
}
