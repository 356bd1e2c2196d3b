import type { ComponentProps, ReactNode } from "react";
import { cn } from "@/lib/cn";

const paddings = { none: "", sm: "p-3", md: "p-5" };

export function Card({ padding = "md", className, ...props }: { padding?: keyof typeof paddings } & ComponentProps<"div">) {
  return <div className={cn("rounded-card border bg-card shadow-xs", paddings[padding], className)} {...props} />;
}

const badgeTones = {
  neutral: "bg-muted text-muted-foreground",
  primary: "bg-primary text-primary-foreground",
  accent: "bg-accent text-accent-foreground",
  danger: "bg-destructive text-destructive-foreground",
};

export function Badge({ tone = "neutral", className, ...props }: { tone?: keyof typeof badgeTones } & ComponentProps<"span">) {
  const look = "inline-flex items-center gap-1 rounded-full px-2.5 py-0.5 text-xs font-medium [&_svg]:size-3";
  return <span className={cn(look, badgeTones[tone], className)} {...props} />;
}

export function Alert({ tone = "neutral", className, ...props }: { tone?: "neutral" | "danger" } & ComponentProps<"div">) {
  const danger = tone === "danger";
  const look = danger ? "border-destructive bg-card text-destructive" : "bg-muted text-foreground";
  return <div role={danger ? "alert" : "status"} className={cn("rounded-card border px-4 py-3 text-sm", look, className)} {...props} />;
}

type EmptyStateProps = { icon?: ReactNode; title: string; description?: string; children?: ReactNode };

export function EmptyState({ icon, title, description, children }: EmptyStateProps) {
  return (
    <div className="grid justify-items-center gap-2 rounded-card border border-dashed px-6 py-12 text-center">
      {icon && <div aria-hidden className="mb-1 rounded-full bg-muted p-3 text-primary">{icon}</div>}
      <p className="font-heading text-lg font-semibold">{title}</p>
      {description && <p className="max-w-sm text-sm text-muted-foreground">{description}</p>}
      {children && <div className="mt-3">{children}</div>}
    </div>
  );
}

/** Styles plain thead, tbody, tr, th and td children, and scrolls sideways on a phone. */
export function Table({ label, children }: { label: string; children: ReactNode }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard can only scroll what it can focus
    <section aria-label={label} tabIndex={0} className="relative overflow-x-auto rounded-card border bg-card">
      <table className="w-full text-sm [&_:is(th,td)]:px-4 [&_:is(th,td)]:py-3 [&_tbody_tr]:border-t [&_thead]:text-muted-foreground [:where(&_th)]:text-start [:where(&_th)]:font-medium">
        {children}
      </table>
    </section>
  );
}
