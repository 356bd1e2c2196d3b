import { addNote } from "@/app/actions";

export async function POST(request: Request) {
  const { title } = await request.json();
  const data = new FormData();
  data.set("title", title);
  return Response.json((await addNote(data)) ?? {});
}
