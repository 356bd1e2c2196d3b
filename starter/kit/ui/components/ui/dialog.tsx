"use client";

import { X } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { labels } from "@/lib/labels";
import { Button } from "./button";

export const CloseDialog = createContext<(() => void) | null>(null);

type Content = { title: string; description?: string; children: ReactNode };

/** A dialog whose owner decides when it is open. The browser traps focus and handles Escape. */
export function Modal({ open, onClose, title, description, children }: Content & { open: boolean; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    if (open) dialog.current?.showModal();
    else dialog.current?.close();
  }, [open]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={open ? titleId : undefined}
      onClose={(event) => event.target === dialog.current && onClose()}
      className="m-auto w-[min(32rem,calc(100vw-2rem))] cursor-auto rounded-card border bg-card p-6 text-start text-base font-normal whitespace-normal text-foreground shadow-xl backdrop:bg-black/50"
    >
      {open && (
        <CloseDialog value={onClose}>
          <div className="mb-5 pe-8">
            <h2 id={titleId} className="text-xl font-semibold wrap-anywhere">{title}</h2>
            {description && <p className="mt-1 text-sm text-muted-foreground">{description}</p>}
          </div>
          {children}
          <Button variant="ghost" size="icon" aria-label={labels.close} onClick={onClose} className="absolute end-3 top-3">
            <X aria-hidden />
          </Button>
        </CloseDialog>
      )}
    </dialog>
  );
}

type DialogProps = Content & { trigger: ReactNode } & Omit<ComponentProps<typeof Button>, keyof Content | "onClick">;

/** A button that opens a dialog. The remaining props are the button's. */
export function Dialog({ trigger, title, description, children, ...button }: DialogProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button}>
        {trigger}
      </Button>
      <Modal open={open} onClose={() => setOpen(false)} title={title} description={description}>
        {children}
      </Modal>
    </>
  );
}
