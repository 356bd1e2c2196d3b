import { Entry, Items } from "@/components/items";
import { Prose } from "@/components/prose";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Testimonials({ layout = "cards", ...block }: Block<"cards" | "quote">) {
  return (
    <Section kind={layout === "cards" ? "testimonials tiled" : "testimonials"} layout={layout} {...block}>
      <Items items={block.items} itemClass={layout === "cards" ? "card" : undefined}>
        {({ text, ...author }) => (
          <figure>
            <blockquote>
              <Prose text={text} />
            </blockquote>
            <figcaption>
              <Entry item={author} as="p" />
            </figcaption>
          </figure>
        )}
      </Items>
    </Section>
  );
}
