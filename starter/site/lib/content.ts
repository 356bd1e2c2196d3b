import type { ComponentType } from "react";

export type Image = { src: string; alt: string; srcSet?: string };

/** Anything with `placeholder` is shown with a badge. Remove the flag once the real thing is in. */
export type Link = { label: string; href: string; placeholder?: boolean };

export type Fact = { text: string; href?: string; placeholder?: boolean };

export type Item = {
  title: string;
  text?: string;
  /** A price, a figure or a time. */
  value?: string;
  /** A short qualifier, such as a role. */
  detail?: string;
  /** Items with the same group stand under one subheading. */
  group?: string;
  points?: string[];
  icon?: ComponentType;
  image?: Image;
  link?: Link;
  featured?: boolean;
  placeholder?: boolean;
};

export type Block<Layout = never> = {
  id: string;
  layout?: Layout;
  tone?: "muted" | "inverse" | "brand";
  eyebrow?: string;
  heading: string;
  /** A blank line starts a paragraph. Lines that start with "- " are a list. */
  text?: string;
  image?: Image;
  items?: Item[];
  actions?: Link[];
  placeholder?: boolean;
};

export type Site = {
  name: string;
  logo?: string;
  email?: Fact;
  phone?: Fact;
  address?: Fact;
  navigation: Link[];
  action?: Link;
  footer: { tagline?: string; note?: string; links?: Link[]; credits?: Link[][] };
};
