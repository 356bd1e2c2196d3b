import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Actions, Band, Intro } from "@/components/section";
import type { Block } from "@/lib/content";

type Props = Block<"split" | "centered" | "cover"> & { opensPage?: boolean };

export function Hero({ layout = "split", opensPage, ...block }: Props) {
  return (
    <Band kind="hero" layout={layout} {...block}>
      <div className="hero-copy">
        <Intro {...block} as={opensPage ? "h1" : "h2"} />
        <Actions actions={block.actions} />
        <Items items={block.items}>{(item) => <Entry item={item} as="p" />}</Items>
      </div>
      {block.image && <Picture image={block.image} sizes={layout === "split" ? undefined : "100vw"} eager={opensPage} />}
    </Band>
  );
}
