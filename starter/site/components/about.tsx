import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Actions, Band, Intro } from "@/components/section";
import type { Block } from "@/lib/content";

export function About({ layout = "image-start", ...block }: Block<"image-start" | "image-end">) {
  return (
    <Band kind="about pair" layout={layout} {...block}>
      <div className="content">
        <Intro {...block} />
        <Items items={block.items}>{(item) => <Entry item={item} />}</Items>
        <Actions actions={block.actions} />
      </div>
      {block.image && <Picture image={block.image} />}
    </Band>
  );
}
