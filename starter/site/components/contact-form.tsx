"use client";

import { useActionState, useId } from "react";
import type { Fact } from "@/lib/content";
import type { Message } from "@/lib/deliver";
import { sendMessage, type FormState } from "@/lib/send-message";
import type { Labels } from "@/site";

type Props = { sectionId: string; labels: Labels; owner?: Fact };

export function ContactForm({ sectionId, labels, owner }: Props) {
  // Without JavaScript the page is loaded anew, and the last argument brings the visitor back to the form.
  const [state, action, pending] = useActionState<FormState, FormData>(sendMessage, { status: "idle" }, `/#${sectionId}`);
  const id = useId();

  const control = (name: keyof Message) => ({
    id: `${id}-${name}`,
    name,
    required: true,
    defaultValue: state.values?.[name],
    "aria-invalid": state.invalid?.includes(name),
    "aria-describedby": state.invalid?.includes(name) ? `${id}-${name}-problem` : undefined,
  });
  const problem = (name: keyof Message, text: string) =>
    state.invalid?.includes(name) && (
      <p id={`${id}-${name}-problem`} className="problem" role="alert">
        {text}
      </p>
    );

  return (
    <form action={action} className="card form">
      <div className="field">
        <label htmlFor={`${id}-name`}>{labels.name}</label>
        <input {...control("name")} autoComplete="name" maxLength={200} />
        {problem("name", labels.nameRequired)}
      </div>
      <div className="field">
        <label htmlFor={`${id}-email`}>{labels.email}</label>
        <input {...control("email")} type="email" autoComplete="email" dir="ltr" />
        {problem("email", labels.emailInvalid)}
      </div>
      <div className="field">
        <label htmlFor={`${id}-message`}>{labels.message}</label>
        <textarea {...control("message")} rows={5} />
        {problem("message", labels.messageRequired)}
      </div>
      <div hidden>
        <input name="topic" tabIndex={-1} autoComplete="off" />
      </div>
      <button className="button" disabled={pending}>
        {labels.send}
      </button>
      <p className="outcome" aria-live="polite" data-status={state.status}>
        {state.status === "sent" && labels.sent}
        {state.status === "failed" && labels.notSent}
        {state.status === "failed" && owner && (
          <>
            {` ${labels.writeInstead} `}
            <a href={withDraft(owner, state.values)} dir="ltr">
              {owner.text}
            </a>
          </>
        )}
      </p>
    </form>
  );
}

/** Carries the message over to the visitor's mail program, so that they need not type it again. */
function withDraft({ href }: Fact, values?: Message) {
  return href?.startsWith("mailto:") && values ? `${href}?body=${encodeURIComponent(values.message)}` : href;
}
