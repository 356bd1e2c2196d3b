import type { Database } from "@/db";
import { tips } from "./schema";

export const seeds: Record<string, (db: Database) => Promise<unknown>> = {
  tips: (db) => db.insert(tips).values({ text: "Keep it short" }),
};
