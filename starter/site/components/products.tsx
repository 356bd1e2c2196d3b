import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Products({ layout = "grid", ...block }: Block<"grid" | "rows">) {
  const sizes = layout === "grid" ? "(min-width: 56rem) 33vw, (min-width: 36rem) 50vw, 100vw" : undefined;
  return (
    <Section kind={layout === "grid" ? "products tiled" : "products"} layout={layout} {...block}>
      <Items items={block.items}>
        {({ image, ...item }) => (
          <>
            {image && <Picture image={image} sizes={sizes} />}
            <Entry item={image ? { ...item, icon: undefined } : item} />
          </>
        )}
      </Items>
    </Section>
  );
}
