export default function Home() {
  return (
    <main data-eveable-starter className="grid min-h-dvh place-items-center">
      <h1 className="text-3xl">Nothing has been built here yet</h1>
    </main>
  );
}
