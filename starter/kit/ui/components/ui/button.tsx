import Link from "next/link";
import type { ComponentProps } from "react";
import { cn } from "@/lib/cn";

const variants = {
  primary: "bg-primary text-primary-foreground shadow-xs hover:brightness-110",
  secondary: "bg-secondary text-secondary-foreground hover:brightness-105",
  outline: "border border-input/60 bg-card text-foreground hover:bg-muted",
  ghost: "text-foreground hover:bg-foreground/5",
  destructive: "bg-destructive text-destructive-foreground hover:brightness-110",
};

const sizes = {
  sm: "min-h-8 px-3 text-sm",
  md: "min-h-10 px-4 text-sm",
  lg: "min-h-12 px-6 text-base",
  icon: "size-9",
};

export type ButtonLook = { variant?: keyof typeof variants; size?: keyof typeof sizes };

function look({ variant = "primary", size = "md" }: ButtonLook, className?: string) {
  return cn(
    "inline-flex shrink-0 cursor-pointer items-center justify-center gap-2 rounded-control font-medium transition",
    "outline-offset-2 focus-visible:outline-2 disabled:cursor-not-allowed disabled:opacity-55 [&_svg]:size-4 [&_svg]:shrink-0",
    variants[variant],
    sizes[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ButtonLook & ComponentProps<"button">) {
  return <button type="button" className={look({ variant, size }, className)} {...props} />;
}

export function ButtonLink({ variant, size, className, ...props }: ButtonLook & ComponentProps<typeof Link>) {
  return <Link className={look({ variant, size }, className)} {...props} />;
}
