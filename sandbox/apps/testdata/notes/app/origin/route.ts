export function GET(request: Request) {
  return new Response(`${process.env.EVEABLE_APP_URL} ${request.headers.get("host")}`);
}

export function DELETE() {
  process.exit(1);
}
