import type { ReactNode } from "react";
import { Anchor } from "@/components/anchor";
import { Picture } from "@/components/picture";
import { Placeholder } from "@/components/placeholder";
import { Points, Prose } from "@/components/prose";
import type { Item } from "@/lib/content";

type Props = {
  items?: Item[];
  as?: "ul" | "ol";
  itemClass?: string;
  children: (item: Item) => ReactNode;
};

/** Lists items, under a subheading for each group. */
export function Items({ items, as: List = "ul", itemClass, children }: Props) {
  if (!items) return null;
  const groups = [...new Set(items.map((item) => item.group))];
  return (
    <div className="groups">
      {groups.map((group) => {
        const members = items.filter((item) => item.group === group);
        return (
          <div key={group ?? ""}>
            {group && <h3 className="group-title">{group}</h3>}
            <List className="items" data-columns={columnsFor(members.length)}>
              {members.map((item, index) => (
                <li key={index} className={itemClass} data-featured={item.featured}>
                  {children(item)}
                </li>
              ))}
            </List>
          </div>
        );
      })}
    </div>
  );
}

/** The number of columns that leaves the last row fullest. */
function columnsFor(count: number) {
  if (count <= 4) return count;
  return (3 - (count % 3)) % 3 <= (4 - (count % 4)) % 4 ? 3 : 4;
}

/** An item's picture in small, or else its icon. */
export function Mark({ item: { image, icon: Icon } }: { item: Item }) {
  if (!image && !Icon) return null;
  return <div className="mark">{image ? <Picture image={image} sizes="6rem" /> : Icon && <Icon />}</div>;
}

export function Value({ item }: { item: Item }) {
  return item.value && <bdi className="value">{item.value}</bdi>;
}

export function Detail({ item }: { item: Item }) {
  return item.detail && <p className="detail">{item.detail}</p>;
}

/** What follows an item's title in every block. */
export function Body({ item, linkClass = "link" }: { item: Item; linkClass?: string }) {
  return (
    <>
      <Prose text={item.text} />
      {item.points && <Points points={item.points} />}
      {item.placeholder && <Placeholder />}
      {item.link && <Anchor link={item.link} className={linkClass} />}
    </>
  );
}

/** A whole item: its mark beside or above a title and the rest. */
export function Entry({ item, as: Title = "h3" }: { item: Item; as?: "h3" | "p" }) {
  return (
    <>
      <Mark item={item} />
      <div className="stack">
        <div className="title-row">
          <Title className="title">{item.title}</Title>
          <Value item={item} />
        </div>
        <Detail item={item} />
        <Body item={item} />
      </div>
    </>
  );
}
