"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

/** A link that shows when it leads to the page that is open. */
export function NavLink({ href, children }: { href: string; children: ReactNode }) {
  const path = usePathname();
  return (
    <Link
      href={href}
      aria-current={path === href || path.startsWith(`${href}/`) ? "page" : undefined}
      className="inline-flex min-h-9 items-center gap-2 rounded-control px-3 text-sm font-medium text-muted-foreground transition hover:text-foreground aria-[current]:bg-muted aria-[current]:text-foreground"
    >
      {children}
    </Link>
  );
}
