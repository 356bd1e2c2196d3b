// Prints what the InsForge client sends to a server on loopback, and what it refuses.
const { createServer } = require("node:http");
const { text } = require("node:stream/consumers");

// Outside Next.js there is no request to wait for.
require.cache[require.resolve("next/server")] = { exports: { connection: async () => {} }, loaded: true };
const { records } = require("./lib/insforge.ts");

const server = createServer(async (request, response) => {
  const url = request.url.replace(/\?$/, "");
  console.log(request.method, url, request.headers.authorization, (await text(request)) || "-");
  const missing = url.includes("gone");
  response.writeHead(missing ? 404 : 200).end(missing ? '{"message":"no such table"}' : "[]");
});

server.listen(0, "127.0.0.1", async () => {
  const notes = records("notes");
  const print = (error) => console.log(error.message);
  await notes.list().catch(print);
  process.env.INSFORGE_API_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  process.env.INSFORGE_API_KEY = "key";
  await notes.list({ where: { title: "a&limit=1", due: null }, orderBy: "title", descending: true });
  await notes.create({ title: "a" });
  await notes.update({ id: 1 }, { title: "b" });
  await notes.remove({}).catch(print);
  await records("gone").remove({ id: 1 }).catch(print);
  server.close();
  server.closeAllConnections();
});
