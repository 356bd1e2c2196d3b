export default function Order() {
  return <h1>No page links here</h1>;
}
