import Link from "next/link";

export default function Home() {
  return (
    <main>
      <h1>Harbour notes</h1>
      <img src="https://images.example.invalid/harbour.jpg" alt="A harbour" width={200} height={100} />
      {[1, 2, 3].map((id) => (
        <p key={id}>
          <Link href={`/posts/${id}`}>Post {id}</Link>
        </p>
      ))}
    </main>
  );
}
