export default async function Post({ params }: PageProps<"/posts/[id]">) {
  return (
    <main>
      <h1>Post {(await params).id}</h1>
    </main>
  );
}
