"use client";

import { useRef, type ReactNode } from "react";

/** Opens without JavaScript. With it, following a link or pressing Escape closes it again. */
export function MobileMenu({ label, children }: { label: string; children: ReactNode }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => menu.current?.removeAttribute("open");
  return (
    <details ref={menu} className="mobile-menu" onKeyDown={(event) => event.key === "Escape" && close()}>
      <summary>
        <span className="visually-hidden">{label}</span>
      </summary>
      <nav aria-label={label} onClick={close}>
        {children}
      </nav>
    </details>
  );
}
