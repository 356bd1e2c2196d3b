import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { STUDIO_URL, audit, page, press, run, see } from "./harness.mjs";

const { ISSUER = "", CLIENT_SECRET = "" } = process.env;
const PASSWORD = "a long enough phrase";

const provider = new Provider(ISSUER, {
  clients: [{ client_id: "eveable", client_secret: CLIENT_SECRET, redirect_uris: [`${STUDIO_URL}/sign-in/callback`] }],
  claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["preferred_username"] },
  ttl: { Interaction: 600, Grant: 600, Session: 600, AccessToken: 600, IdToken: 600 },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: sub.replace("unverified ", ""), email_verified: !sub.startsWith("unverified") }) }),
});

/** Who is at the provider's sign-in page, or nobody if they cancel. */
let visitor = "";
const answer = provider.callback();
const server = createServer(async (request, response) => {
  if (!request.url?.startsWith("/interaction/")) return answer(request, response);
  if (!visitor) return provider.interactionFinished(request, response, { error: "access_denied", error_description: "<b>You</b> cancelled" });
  const grant = new provider.Grant({ accountId: visitor, clientId: "eveable" });
  grant.addOIDCScope("openid email profile");
  return provider.interactionFinished(request, response, { login: { accountId: visitor }, consent: { grantId: await grant.save() } });
});

/** @param {string} who @param {string} [from] */
async function continueAs(who, from = `${STUDIO_URL}/account`) {
  visitor = who;
  await page.context().clearCookies();
  await page.goto(from);
  await press("Continue with Kiln ID");
}

async function beTurnedAway() {
  await continueAs("bo@kiln.example");
  await see("Kiln ID could not be reached");
  await audit("openid-sign-in");
  await once(server.listen(Number(new URL(ISSUER).port), "127.0.0.1").unref(), "listening");
  await continueAs("");
  await see("Kiln ID did not sign you in: <b>You</b> cancelled");
  for (const stranger of ["cy@guest.example", "unverified bo@kiln.example"]) {
    await continueAs(stranger);
    await see("You have no account here yet");
  }
  await continueAs("ada@kiln.example");
  await see("There is an account named ada@kiln.example already");
  await audit("openid-refused");
}

async function enterByDomain() {
  const returned = page.waitForRequest(/\/sign-in\/callback\?/);
  await continueAs("bo@kiln.example");
  await see("You sign in as bo@kiln.example with Kiln ID");
  assert.equal(await page.getByLabel("Current password").count(), 0);
  await page.context().clearCookies();
  await page.goto((await returned).url());
  await see("begun in another tab or browser");
}

async function linkAnAccount() {
  await page.getByRole("link", { name: "Go back" }).click();
  await page.getByLabel("User name or email").fill("ada@kiln.example");
  await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await press("Sign in");
  await page.getByRole("link", { name: "Your account" }).click();
  visitor = "ada@kiln.example";
  await page.getByLabel("Your password here").fill("not the password");
  await press("Link to Kiln ID");
  await see("The password is wrong.");
  await audit("openid-link", "#identity");
  await page.getByLabel("Your password here").fill(PASSWORD);
  await press("Link to Kiln ID");
  await see("You sign in as ada@kiln.example");
  await continueAs("ada@kiln.example");
  await see("an admin");
  await press("Unlink");
  await page.getByRole("dialog").getByRole("button", { name: "Unlink" }).click();
  await see("Link to Kiln ID");
}

async function inviteAndRemove() {
  await page.getByRole("link", { name: "Manage users" }).click();
  await press("Remove");
  await press("Confirm");
  await see("Removed.");
  await press("Create a link");
  await see("Copy it now");
  await continueAs("cy@guest.example", await page.locator("#once input").inputValue());
  await page.waitForURL(`${STUDIO_URL}/`);
  await continueAs("cy@guest.example", `${STUDIO_URL}/sign-in?next=//elsewhere.localhost/`);
  await page.waitForURL(`${STUDIO_URL}/`);
  await continueAs("bo@kiln.example");
  await see("Your account here has been removed");
}

await run(async () => {
  for (const step of [beTurnedAway, enterByDomain, linkAnAccount, inviteAndRemove]) await step();
}, /^loaded from outside: http:\/\/localhost:/);
server.closeAllConnections();
