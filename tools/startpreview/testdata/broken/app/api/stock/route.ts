export function POST() {
  return new Response("down", { status: 503 });
}
