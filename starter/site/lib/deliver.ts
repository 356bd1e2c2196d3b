import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";

export type Message = { name: string; email: string; message: string };

const TIMEOUT_MS = 10_000;

/** Hands a message to the first destination that is configured. Throws unless it arrived. */
export async function deliver(message: Message): Promise<void> {
  const { EVEABLE_APP_DATA, CONTACT_WEBHOOK_URL, RESEND_API_KEY, CONTACT_TO_EMAIL, CONTACT_FROM_EMAIL } = process.env;
  const receivedAt = new Date().toISOString();

  if (EVEABLE_APP_DATA) {
    const inbox = `${EVEABLE_APP_DATA}/inbox`;
    const file = `${inbox}/${receivedAt.replace(/\D/g, "")}-${randomUUID()}`;
    await mkdir(inbox, { recursive: true });
    // Renamed into place, so that a reader never sees half a message.
    await writeFile(`${file}.tmp`, JSON.stringify({ receivedAt, ...message }), { flush: true });
    await rename(`${file}.tmp`, `${file}.json`);
  } else if (CONTACT_WEBHOOK_URL) {
    await post(CONTACT_WEBHOOK_URL, { receivedAt, ...message });
  } else if (RESEND_API_KEY && CONTACT_TO_EMAIL) {
    const mail = {
      from: CONTACT_FROM_EMAIL || "onboarding@resend.dev",
      to: CONTACT_TO_EMAIL,
      reply_to: message.email,
      subject: `${message.name} <${message.email}>`,
      text: message.message,
    };
    await post("https://api.resend.com/emails", mail, { authorization: `Bearer ${RESEND_API_KEY}` });
  } else {
    throw new Error("Set CONTACT_WEBHOOK_URL, or RESEND_API_KEY and CONTACT_TO_EMAIL, to receive messages.");
  }
}

async function post(url: string, body: object, headers: Record<string, string> = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
    // A redirect would turn the POST into a GET, which succeeds and delivers nothing.
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}.`);
}
