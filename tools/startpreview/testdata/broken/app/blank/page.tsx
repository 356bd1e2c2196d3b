export default function Blank() {
  return <main />;
}
