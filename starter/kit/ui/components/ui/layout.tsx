import Link from "next/link";
import type { ReactNode } from "react";
import { cn } from "@/lib/cn";

const widths = { narrow: "max-w-md", medium: "max-w-3xl", wide: "max-w-6xl" };

/** The bar at the top: the name, links as children, and actions at the far end. It wraps on a phone. */
export function Header({ brand, actions, children }: { brand: ReactNode; actions?: ReactNode; children?: ReactNode }) {
  return (
    <header className="border-b bg-card">
      <div className="mx-auto flex min-h-16 max-w-6xl flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3 sm:px-6">
        <Link href="/" className="flex items-center gap-2 font-heading text-lg font-semibold tracking-tight">
          {brand}
        </Link>
        {children && <nav className="flex flex-wrap items-center gap-1 max-sm:order-last max-sm:w-full">{children}</nav>}
        {actions && <div className="ms-auto flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

type PageProps = { title?: ReactNode; description?: ReactNode; actions?: ReactNode; width?: keyof typeof widths; children?: ReactNode };

/** A page's main element, with its h1 when there is a title. */
export function Page({ title, description, actions, width = "wide", children }: PageProps) {
  return (
    <main className={cn("mx-auto w-full flex-1 px-4 py-8 sm:px-6 sm:py-12", widths[width])}>
      {title && (
        <div className="mb-8 flex flex-wrap items-end justify-between gap-4">
          <div className="min-w-0">
            <h1 className="text-3xl font-semibold tracking-tight text-balance wrap-anywhere">{title}</h1>
            {description && <p className="mt-2 max-w-prose text-muted-foreground">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children}
    </main>
  );
}
