import Link from "next/link";
import { Star } from "lucide-react";
import type { ReactNode } from "react";
import {
  Heart,
  Star,
} from "lucide-react";
import Link from "next/link";

const icons: ReactNode = [<Star key="star" />, <Heart key="heart" />];

export default function Home() {
  return <Link href="/">{icons}</Link>;
}
