import type { Site } from "@/lib/content";

export const site: Site = { name: "Blocks", navigation: [{ label: "Hero", href: "#hero" }], footer: {} };

export const labels: Record<string, string> = {};

export type Labels = typeof labels;
