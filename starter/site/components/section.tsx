import type { ReactNode } from "react";
import { Anchor } from "@/components/anchor";
import { Picture } from "@/components/picture";
import { Placeholder } from "@/components/placeholder";
import { Prose } from "@/components/prose";
import type { Block, Link } from "@/lib/content";

type Props = Block<string> & { kind: string; children?: ReactNode };

/** A full-width band of the page. */
export function Band({ id, kind, layout, tone, children }: Props) {
  return (
    <section id={id} className={`band ${kind}`} data-layout={layout} data-tone={tone}>
      <div className="wrap">{children}</div>
    </section>
  );
}

/** The usual band: an introduction, the content, then any buttons. */
export function Section({ children, ...block }: Props) {
  return (
    <Band {...block}>
      <Intro {...block} />
      <div className="content">
        {block.image && <Picture image={block.image} sizes="100vw" />}
        {children}
        <Actions actions={block.actions} />
      </div>
    </Band>
  );
}

export function Intro({ eyebrow, heading, text, placeholder, as: Heading = "h2" }: Block<string> & { as?: "h1" | "h2" }) {
  return (
    <div className="intro">
      {eyebrow && <p className="eyebrow">{eyebrow}</p>}
      <Heading>{heading}</Heading>
      <Prose text={text} />
      {placeholder && <Placeholder />}
    </div>
  );
}

export function Actions({ actions }: { actions?: Link[] }) {
  if (!actions) return null;
  return (
    <div className="actions">
      {actions.map((link, index) => (
        <Anchor key={index} link={link} className={index === 0 ? "button" : "button quiet"} />
      ))}
    </div>
  );
}
