import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Actions, Band, Intro } from "@/components/section";
import type { Block } from "@/lib/content";

export function Cta({ layout = "panel", ...block }: Block<"panel" | "band">) {
  return (
    <Band kind="cta" layout={layout} {...block}>
      <div className="cta-box" data-tone="brand">
        <div className="content">
          <Intro {...block} />
          <Items items={block.items}>{(item) => <Entry item={item} />}</Items>
          <Actions actions={block.actions} />
        </div>
        {block.image && <Picture image={block.image} />}
      </div>
    </Band>
  );
}
