import { Placeholder } from "@/components/placeholder";
import type { Fact } from "@/lib/content";
import { labels, site } from "@/site";

type Name = "address" | "phone" | "email";

/** The site's contact details, leaving out those that it lacks. */
export function Facts({ names = ["address", "phone", "email"] }: { names?: Name[] }) {
  const known = names.flatMap((name) => (site[name] ? [{ name, fact: site[name] }] : []));
  if (known.length === 0) return null;
  return (
    <dl className="facts">
      {known.map(({ name, fact }) => (
        <div key={name}>
          <dt>{labels[name]}</dt>
          <dd>
            <FactText fact={fact} linked={name !== "address"} /> {fact.placeholder && <Placeholder />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function FactText({ fact, linked }: { fact: Fact; linked: boolean }) {
  const text = <bdi>{fact.text}</bdi>;
  return linked && fact.href ? <a href={fact.href}>{text}</a> : text;
}
