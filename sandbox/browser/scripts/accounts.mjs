// Makes accounts for checks: by signing up as anyone would, and then giving the role in the database. The app needs no back door.
import { createHash, randomInt } from "node:crypto";
import pg from "pg";

/**
 * @typedef {object} Site
 * @property {string} origin
 * @property {string} [databaseUrl]
 * @property {Record<string, string>} roles Each with the SQL, if any, that gives it to the account whose id is $1.
 */
/** @typedef {{id: string, name: string, email: string, password: string}} Account */

const PASSWORD = "only-for-checks-4817";
const PATIENCE_MS = 90_000;
const IDLE_MS = 3000;

// In demo mode the oldest account is the owner. Otherwise it is the one in drizzle.owner.
const MAKE_OWNER = `with oldest as (update auth_user set created_at = '2020-01-01' where id = $1) update drizzle.owner set user_id = $1`;

/** Connecting costs more than most statements. @type {pg.Pool | undefined} */
let pool;

/**
 * Runs one statement on the site's database, and gives its rows.
 * @param {Site} site
 * @param {string} sql
 * @param {unknown[]} [values]
 * @returns {Promise<Record<string, any>[]>}
 */
export async function query(site, sql, values) {
  if (!pool || pool.options.connectionString !== site.databaseUrl) {
    pool = new pg.Pool({ connectionString: site.databaseUrl, idleTimeoutMillis: IDLE_MS, allowExitOnIdle: true });
    pool.on("error", () => {}); // An idle connection that is lost is made again.
  }
  return (await pool.query(sql, values)).rows;
}

/**
 * Signs a browser in as one of a role's accounts, which is made at first need.
 * @param {import("playwright-core").BrowserContext} context
 * @param {Site} site
 * @param {string} role
 * @param {number} [number]
 * @returns {Promise<Account>}
 */
export async function signIn(context, site, role, number = 1) {
  if (!Object.hasOwn(site.roles, role)) {
    throw new Error(`There is no role "${role}". Those that can sign in: ${Object.keys(site.roles).join(", ") || "none"}.`);
  }
  if (role === "owner" && number !== 1) throw new Error("An app has one owner.");
  const login = loginOf(role, number);
  // A sign-in that fails costs the server as much as one that works.
  if (await exists(site, login.email)) {
    const known = await post(context.request, site, "sign-in", login);
    if (!known.ok()) throw new Error(`Signing in failed with status ${known.status()}: ${(await known.text()).slice(0, 300)}`);
    return { id: (await known.json()).user.id, ...login };
  }
  // Whoever is first would be the owner of an app in demo mode.
  if (role !== "owner" && !(await exists(site, loginOf("owner", 1).email))) await signIn(context, site, "owner");

  const made = await post(context.request, site, "sign-up", login);
  if (!made.ok()) throw new Error(`Signing up failed with status ${made.status()}: ${(await made.text()).slice(0, 300)}`);
  const { id } = (await made.json()).user;
  await confirmAddress(site, login.email);
  const grant = role === "owner" ? MAKE_OWNER : site.roles[role];
  if (grant) {
    await query(site, grant, [id]).catch((error) => {
      throw new Error(`db/roles.json: the statement for "${role}" failed: ${error.message}`);
    });
  }
  return { id, ...login };
}

/** @param {Site} site @param {string} email */
const exists = async (site, email) => (await query(site, "select from auth_user where email = $1", [email])).length > 0;

/**
 * Does what the link in the sign-up's mail would, and drops that mail, so that a check finds only the mail that it has caused.
 * @param {Site} site
 * @param {string} email
 */
async function confirmAddress(site, email) {
  if (!site.databaseUrl) return;
  const confirm = "update auth_user set email_verified = true where email = $1 returning to_regclass('app_mail') as outbox";
  const [account] = await query(site, confirm, [email]);
  if (account?.outbox) await query(site, "delete from app_mail where recipient = $1 and text like '%/verify-email#%'", [email]);
}

/**
 * @param {string} role
 * @param {number} number
 */
function loginOf(role, number) {
  // Neither holds the role, which a check may look for as a word of the page.
  const tag = createHash("sha256").update(`${role} ${number}`).digest("hex").slice(0, 5);
  return { name: `Person ${tag.toUpperCase()}`, email: `p${tag}@example.com`, password: PASSWORD };
}

/**
 * @param {import("playwright-core").APIRequestContext} request
 * @param {Site} site
 * @param {string} action
 * @param {object} data
 */
function post(request, site, action, data) {
  // Sign-ins are limited for each address, and these all come from one machine.
  const headers = { origin: site.origin, "x-forwarded-for": `198.18.${randomInt(256)}.${randomInt(256)}` };
  return request.post(`${site.origin}/api/auth/${action}/email`, { data, headers, timeout: PATIENCE_MS });
}
