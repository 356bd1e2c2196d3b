"use client";

import { type ComponentProps, type ReactNode, use, useId } from "react";
import { cn } from "@/lib/cn";
import { FormStatus } from "./form";

type FieldProps = { label: string; hint?: string; hideLabel?: boolean };

const controlLook =
  "min-h-10 w-full min-w-0 rounded-[min(var(--control-radius),0.75rem)] border border-input bg-card px-3 py-2 text-base text-foreground " +
  "placeholder:text-muted-foreground focus-visible:outline-2 disabled:opacity-55 aria-invalid:border-destructive sm:text-sm";

function useField(name: string | undefined, hint: string | undefined) {
  const id = useId();
  const error = use(FormStatus).fieldErrors?.[name ?? ""];
  const text = error ?? hint;
  return {
    wiring: { id, "aria-invalid": error ? true : undefined, "aria-describedby": text ? `${id}-note` : undefined },
    note: text && (
      <p id={`${id}-note`} className={cn("text-sm", error ? "text-destructive" : "text-muted-foreground")}>
        {text}
      </p>
    ),
  };
}

type FrameProps = FieldProps & { field: ReturnType<typeof useField>; className?: string; children: ReactNode };

function Frame({ field, label, hideLabel, className, children }: FrameProps) {
  return (
    <div className={cn("relative grid min-w-0 content-start gap-1.5", className)}>
      <label htmlFor={field.wiring.id} className={hideLabel ? "sr-only" : "text-sm font-medium"}>
        {label}
      </label>
      {children}
      {field.note}
    </div>
  );
}

export function Input({ label, hint, hideLabel, className, ...props }: FieldProps & ComponentProps<"input">) {
  const field = useField(props.name, hint);
  return (
    <Frame {...{ field, label, hideLabel, className }}>
      <input className={controlLook} {...props} {...field.wiring} />
    </Frame>
  );
}

export function Textarea({ label, hint, hideLabel, className, ...props }: FieldProps & ComponentProps<"textarea">) {
  const field = useField(props.name, hint);
  return (
    <Frame {...{ field, label, hideLabel, className }}>
      <textarea rows={3} className={controlLook} {...props} {...field.wiring} />
    </Frame>
  );
}

export function Select({ label, hint, hideLabel, className, ...props }: FieldProps & ComponentProps<"select">) {
  const field = useField(props.name, hint);
  // Without the key, a reset would return to the first default that the select ever had.
  return (
    <Frame {...{ field, label, hideLabel, className }}>
      <select key={String(props.defaultValue)} className={controlLook} {...props} {...field.wiring} />
    </Frame>
  );
}

export function Checkbox({ label, hint, hideLabel, className, ...props }: FieldProps & ComponentProps<"input">) {
  const field = useField(props.name, hint);
  return (
    <div className={cn("relative grid gap-1", className)}>
      <label className="flex min-h-6 cursor-pointer items-center gap-2.5 text-sm">
        <input type="checkbox" className="size-4.5 shrink-0 accent-primary" {...props} {...field.wiring} />
        <span className={cn(hideLabel && "sr-only")}>{label}</span>
      </label>
      {field.note}
    </div>
  );
}
