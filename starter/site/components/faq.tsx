import { Body, Detail, Items, Mark, Value } from "@/components/items";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Faq({ layout = "split", ...block }: Block<"split" | "single">) {
  return (
    <Section kind={layout === "split" ? "faq aside" : "faq narrow"} layout={layout} {...block}>
      <Items items={block.items}>
        {(item) => (
          <details className="disclosure">
            <summary className="title">{item.title}</summary>
            <div className="stack">
              <Mark item={item} />
              <Value item={item} />
              <Detail item={item} />
              <Body item={item} />
            </div>
          </details>
        )}
      </Items>
    </Section>
  );
}
