// Tries the ways in which an app connects, and prints what came of each.
import https from "node:https";
import net from "node:net";
import { text } from "node:stream/consumers";

/** @param {string} url */
const fetched = async (url) => (await fetch(url)).text();

/** @type {Record<string, () => Promise<unknown>>} */
const attempts = {
  plain: () => fetched("http://plain.example.test/"),
  secure: () => fetched("https://example.com/"),
  wrongCertificate: () => fetched("https://other.example.test/"),
  unlisted: () => fetched("https://unlisted.example.test/"),
  ownAgent: () =>
    new Promise((resolve, reject) => {
      https.get("https://example.com/", { agent: new https.Agent() }, (answer) => resolve(text(answer))).on("error", reject);
    }),
  serverSpeaksFirst: async () => String((await text(net.connect(5432, "db.example.test"))).length),
  many: async () => {
    const answers = await Promise.all(Array.from({ length: 100 }, () => fetched("http://plain.example.test/close")));
    return String(answers.filter((answer) => answer === "hello plain.example.test").length);
  },
};

/** @type {Record<string, unknown>} */
const outcomes = { node: process.version };
for (const [name, attempt] of Object.entries(attempts)) {
  outcomes[name] = await attempt().catch((error) => (error.cause ?? error).message);
}
console.log(JSON.stringify(outcomes));
