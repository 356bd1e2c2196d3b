export default function Home() {
  return <h1>Version one</h1>;
}
