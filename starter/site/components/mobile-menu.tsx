"use client";

import { useEffect, useRef, type ReactNode } from "react";

/** Opens without JavaScript. With it, a click anywhere or Escape closes it again. */
export function MobileMenu({ label, children }: { label: string; children: ReactNode }) {
  const menu = useRef<HTMLDetailsElement>(null);
  const toggle = useRef<HTMLElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const close = () => menu.current?.removeAttribute("open");
    document.addEventListener("keydown", (event) => event.key === "Escape" && close(), { signal: listening.signal });
    document.addEventListener("click", (event) => toggle.current?.contains(event.target as Node) || close(), {
      signal: listening.signal,
    });
    return () => listening.abort();
  }, []);

  return (
    <details ref={menu} className="mobile-menu">
      <summary ref={toggle}>
        <span className="visually-hidden">{label}</span>
      </summary>
      <nav aria-label={label}>{children}</nav>
    </details>
  );
}
