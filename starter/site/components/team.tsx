import { Entry, Items } from "@/components/items";
import { Picture } from "@/components/picture";
import { Section } from "@/components/section";
import type { Block } from "@/lib/content";

export function Team(block: Block) {
  return (
    <Section kind="team tiled" {...block}>
      <Items items={block.items} itemClass="card">
        {({ image, icon: _icon, ...person }) => (
          <>
            {image ? (
              <Picture image={image} sizes="8rem" />
            ) : (
              <span className="monogram" aria-hidden>
                {initials(person.title)}
              </span>
            )}
            <Entry item={person} />
          </>
        )}
      </Items>
    </Section>
  );
}

/** The first letters of the first and last name, leaving out titles such as "Dr.". */
function initials(name: string) {
  const letters = name
    .split(/\s+/)
    .filter((word) => !word.endsWith("."))
    .flatMap((word) => word.match(/\p{L}/u) ?? []);
  // In scripts without capitals, two initials would read as a word.
  const hasCapitals = /\p{Lu}/u.test(name);
  return letters.length > 1 && hasCapitals ? `${letters[0]}${letters.at(-1)}` : letters[0];
}
