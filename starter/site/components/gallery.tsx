import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Gallery({ layout = "mosaic", ...block }: Block<"mosaic" | "grid">) {
  return (
    <Section kind={layout === "grid" ? "gallery tiled" : "gallery"} layout={layout} {...block}>
      <Items items={block.items}>
        {({ image, icon: _icon, ...caption }) => (
          <figure>
            {image && <Picture image={image} />}
            <figcaption>
              <Entry item={caption} as="p" />
            </figcaption>
          </figure>
        )}
      </Items>
    </Section>
  );
}
