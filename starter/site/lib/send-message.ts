"use server";

import { deliver, type Message } from "@/lib/deliver";

export type FormState = {
  status: "idle" | "invalid" | "sent" | "failed";
  values?: Message;
  invalid?: (keyof Message)[];
};

const MAX_NAME = 200;
const MAX_EMAIL = 254;
const MAX_MESSAGE = 5000;
const EMAIL = /^[^\s@<>,;]+@[^\s@<>,;]+\.[^\s@<>,;]+$/;

export async function sendMessage(_previous: FormState, form: FormData): Promise<FormState> {
  const read = (field: string) => {
    const value = form.get(field);
    return typeof value === "string" ? value.replaceAll("\r\n", "\n").trim() : "";
  };
  const values = { name: read("name").replace(/\s+/g, " "), email: read("email"), message: read("message") };

  const invalid: (keyof Message)[] = [];
  if (!values.name || values.name.length > MAX_NAME) invalid.push("name");
  if (values.email.length > MAX_EMAIL || !EMAIL.test(values.email)) invalid.push("email");
  if (!values.message || values.message.length > MAX_MESSAGE) invalid.push("message");
  if (invalid.length > 0) return { status: "invalid", values, invalid };

  // Only scripts fill in the hidden field. Should a person manage to, they are told the truth.
  if (read("topic")) return { status: "failed", values };

  try {
    await deliver(values);
    return { status: "sent" };
  } catch (error) {
    console.error("A contact message was not delivered:", error);
    return { status: "failed", values };
  }
}
