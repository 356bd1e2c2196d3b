"use client";

import { LoaderCircle } from "lucide-react";
import { type ComponentProps, createContext, type SubmitEvent, use, useEffect, useRef, useState, useTransition } from "react";
import type { FormResult } from "@/lib/form";
import { Button } from "./button";
import { CloseDialog } from "./dialog";
import { Alert } from "./surface";

export const FormStatus = createContext<{ pending: boolean; fieldErrors?: Record<string, string> }>({ pending: false });

type FormProps = Omit<ComponentProps<"form">, "action" | "method" | "onSubmit" | "ref"> & {
  action: (data: FormData) => Promise<FormResult>;
  onSuccess?: () => void;
};

/** Runs an action and shows its answer. On failure it keeps what was typed; on success it resets and closes its dialog. */
export function Form({ action, onSuccess, className = "grid gap-4", children, ...props }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const closeDialog = use(CloseDialog);
  const [result, setResult] = useState<Exclude<FormResult, void>>({});
  const [pending, startTransition] = useTransition();

  useEffect(() => {
    if (result.fieldErrors) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [result]);

  // React would clear the fields even when the action refuses them.
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (pending) return;
    const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
    startTransition(async () => {
      const answer = (await action(data)) ?? {};
      setResult(answer);
      if (answer.error || answer.fieldErrors) return;
      form.current?.reset();
      closeDialog?.();
      onSuccess?.();
    });
  }

  // The action attribute serves a submit that comes before the page's scripts have loaded.
  return (
    <form ref={form} action={action as (data: FormData) => Promise<void>} onSubmit={submit} className={className} {...props}>
      <FormStatus value={{ pending, fieldErrors: result.fieldErrors }}>{children}</FormStatus>
      {result.error && <Alert tone="danger" className="col-span-full w-full">{result.error}</Alert>}
      {result.message && <Alert className="col-span-full w-full">{result.message}</Alert>}
    </form>
  );
}

export function SubmitButton({ children, disabled, ...props }: ComponentProps<typeof Button>) {
  const { pending } = use(FormStatus);
  return (
    <Button type="submit" disabled={disabled || pending} aria-busy={pending} {...props}>
      {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
      {pending && props.size === "icon" ? null : children}
    </Button>
  );
}
