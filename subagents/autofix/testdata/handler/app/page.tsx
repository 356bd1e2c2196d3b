import Print from "./print";

export default function Home() {
  return <Print />;
}
