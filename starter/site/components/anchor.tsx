import { Placeholder } from "@/components/placeholder";
import type { Link } from "@/lib/content";

export function Anchor({ link, className }: { link: Link; className?: string }) {
  if (link.placeholder) {
    return (
      <span className={className}>
        {link.label} <Placeholder />
      </span>
    );
  }
  return (
    <a className={className} href={link.href}>
      {link.label}
    </a>
  );
}
