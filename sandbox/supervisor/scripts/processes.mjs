import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";

// A frame is its kind, a 32-bit length and that many bytes.
const STDOUT = 1;
const STDERR = 2;
const EXIT = 3;
const COMMAND_NOT_FOUND = 127;
const LINGER_MS = 1000;

/** @type {Map<number, number>} the process group of each running command */
const groups = new Map();

/**
 * @param {number} kind
 * @param {Buffer} bytes
 */
function frame(kind, bytes) {
  const head = Buffer.from([kind, 0, 0, 0, 0]);
  head.writeUInt32BE(bytes.length, 1);
  return Buffer.concat([head, bytes]);
}

/**
 * Signals a command's process group, and the children that left it but still carry its mark.
 * @param {{id: number, signal: NodeJS.Signals}} request
 */
export function signal({ id, signal: name }) {
  const group = groups.get(id);
  if (!group) return;
  const mark = `EVEABLE_COMMAND=${id}\0`;
  try {
    process.kill(-group, name);
  } catch {
    // The whole group has ended.
  }
  // A second SIGTERM would cut a graceful shutdown short.
  if (name === "SIGTERM") return;
  for (const pid of fs.readdirSync("/proc").map(Number).filter(Boolean)) {
    try {
      if (fs.readFileSync(`/proc/${pid}/environ`).includes(mark)) process.kill(pid, name);
    } catch {
      // It has ended, or is not ours.
    }
  }
}

/**
 * Runs a command with the stream as its input, and answers with frames.
 * @param {{id: number, args: string[], dir: string, env: Record<string, string> | null}} request
 * @param {import("node:http2").ServerHttp2Stream} stream
 */
export async function run({ id, args: [program, ...args], dir, env }, stream) {
  const child = spawn(program, args, {
    cwd: dir,
    env: { ...process.env, ...env, EVEABLE_COMMAND: String(id) },
    detached: true,
  });
  const send = (/** @type {number} */ kind, /** @type {Buffer} */ bytes) =>
    stream.destroyed || stream.write(frame(kind, bytes));
  const kill = () => signal({ id, signal: "SIGKILL" });

  if (child.pid) groups.set(id, child.pid);
  child.on("error", (error) => send(STDERR, Buffer.from(`cannot run ${program} in ${dir}: ${error.message}\n`)));
  child.on("exit", () => {
    kill();
    groups.delete(id);
    // A child that hid from the kill must not keep the command open through its pipes.
    const release = () => {
      if (stream.writableNeedDrain) setTimeout(release, LINGER_MS);
      else for (const output of [child.stdout, child.stderr]) output.destroy();
    };
    setTimeout(release, LINGER_MS);
  });
  child.on("close", (code, name) => {
    const status = !child.pid ? COMMAND_NOT_FOUND : name ? 128 + os.constants.signals[name] : code;
    send(EXIT, Buffer.from(String(status)));
    stream.resume().end();
  });
  stream.on("close", kill).respond();

  for (const [kind, output] of /** @type {const} */ ([
    [STDOUT, child.stdout],
    [STDERR, child.stderr],
  ])) {
    output.on("data", (bytes) => send(kind, bytes) || output.pause());
    stream.on("drain", () => output.resume()).on("close", () => output.resume());
  }
  stream.pipe(child.stdin.on("error", () => stream.resume()));
}
