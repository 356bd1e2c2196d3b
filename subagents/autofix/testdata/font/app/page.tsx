import { Inter, Lobster_Two as Script, Playfair_Display } from "next/font/google";

const inter = Inter({ subsets: ["latin"], variable: "--font-inter" });
const script = Script({ subsets: ["latin"], weight: ["400"] });
const playfair = Playfair_Display({
  subsets: ["latin"],
});

export default function Home() {
  return (
    <main className={`${inter.variable} ${script.className}`}>
      <h1 style={playfair.style}>Hello</h1>
    </main>
  );
}
