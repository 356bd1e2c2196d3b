import type { Database } from "@/db";

/** Each entry runs once in a database's life, after the migrations and in this order. To change data later, add another. */
export const seeds: Record<string, (db: Database) => Promise<unknown>> = {};
