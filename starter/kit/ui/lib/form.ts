import type { ZodError } from "zod";
import { labels } from "./labels";

/** What a form's action answers. Without `error` or `fieldErrors` it worked. */
export type FormResult = { error?: string; fieldErrors?: Record<string, string>; message?: string } | void;

/** The answer for input that a schema refused: each message shows under the field of that name. */
export function invalid(error: ZodError) {
  const fieldErrors: Record<string, string> = {};
  for (const issue of error.issues) {
    fieldErrors[String(issue.path[0] ?? "")] ??= issue.message;
  }
  return { error: fieldErrors[""] ?? labels.checkFields, fieldErrors };
}
