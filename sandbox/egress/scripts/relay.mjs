// Joins each connection of the app to one that the proxy has opened in advance.
import { once } from "node:events";
import net from "node:net";
import { APP_PORT, LOOPBACK, PROXY_PORT } from "./ports.mjs";

/** @type {Set<net.Socket>} */
const fromApp = new Set();
/** @type {Set<net.Socket>} */
const fromProxy = new Set();

function pair() {
  const [app] = fromApp;
  const [proxy] = fromProxy;
  if (!app || !proxy) return;
  fromApp.delete(app);
  fromProxy.delete(proxy);
  app.pipe(proxy).pipe(app);
  app.on("close", () => proxy.destroySoon());
  proxy.on("close", () => app.destroySoon());
}

/**
 * @param {number} port
 * @param {Set<net.Socket>} waiting
 */
function listen(port, waiting) {
  const server = net.createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => socket.destroy()).on("close", () => waiting.delete(socket));
    waiting.add(socket);
    pair();
  });
  return once(server.listen(port, LOOPBACK), "listening");
}

await Promise.all([listen(APP_PORT, fromApp), listen(PROXY_PORT, fromProxy)]);
console.log(PROXY_PORT);
