import { Facts } from "@/components/facts";
import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Actions, Band, Intro } from "@/components/section";
import type { Block } from "@/lib/content";
import { labels, site } from "@/site";

export function Location(block: Block) {
  const map = site.address?.href ? [{ label: labels.directions, href: site.address.href }] : [];
  const actions = [...(block.actions ?? []), ...map];
  return (
    <Band kind="location pair" {...block}>
      <div className="content">
        <Intro {...block} />
        <Facts names={["address"]} />
        <Items items={block.items}>{(item) => <Entry item={item} />}</Items>
        {actions.length > 0 && <Actions actions={actions} />}
      </div>
      {block.image && <Picture image={block.image} />}
    </Band>
  );
}
