import { books, byTitle } from "@/lib/books";

export function Shelf() {
  return (
    <section>
      <ul>
        {byTitle(books).map((book) => (
          <li key={book.title}>{book.title}</li>
        ))}
      </ul>
    </section>
  );
}
