import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Placeholder } from "@/components/placeholder";
import { Prose } from "@/components/prose";
import { Actions, Band, Section } from "@/components/section";
import type { Block, Item } from "@/lib/content";

export function Text({ layout = "prose", ...block }: Block<"prose" | "code" | "collapsed">) {
  if (layout === "collapsed") return <Collapsed {...block} />;
  return (
    <Section kind={layout === "code" ? "text aside" : "text narrow"} layout={layout} {...block}>
      <Items items={block.items}>{(item) => (layout === "code" ? <Snippet item={item} /> : <Entry item={item} />)}</Items>
    </Section>
  );
}

function Snippet({ item: { text, ...caption } }: { item: Item }) {
  return (
    <div className="snippet">
      <Entry item={caption} />
      {text && (
        <pre dir="ltr">
          <code>{text}</code>
        </pre>
      )}
    </div>
  );
}

/** For legal notices, which must be there but need not fill the page. */
function Collapsed(block: Block) {
  return (
    <Band kind="text" {...block} layout="collapsed">
      <details className="disclosure">
        <summary>
          <h2>{block.heading}</h2>
          {block.placeholder && <Placeholder />}
        </summary>
        <div className="content">
          {block.eyebrow && <p className="eyebrow">{block.eyebrow}</p>}
          <Prose text={block.text} />
          {block.image && <Picture image={block.image} />}
          <Items items={block.items}>{(item) => <Entry item={item} />}</Items>
          <Actions actions={block.actions} />
        </div>
      </details>
    </Band>
  );
}
