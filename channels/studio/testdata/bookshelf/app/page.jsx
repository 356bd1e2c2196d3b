import { Shelf } from "@/components/shelf";

export default function Home() {
  return (
    <main>
      <h1>Bookshelf</h1>
      <Shelf />
    </main>
  );
}
