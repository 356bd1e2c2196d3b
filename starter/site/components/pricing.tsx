import { Body, Detail, Items, Mark, Value } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Pricing(block: Block) {
  return (
    <Section kind="pricing tiled" {...block}>
      <Items items={block.items} itemClass="card">
        {(item) => (
          <>
            <Mark item={item} />
            <h3 className="title">{item.title}</h3>
            <div className="price">
              <Value item={item} />
              <Detail item={item} />
            </div>
            <Body item={item} linkClass={item.featured ? "button" : "button quiet"} />
          </>
        )}
      </Items>
    </Section>
  );
}
