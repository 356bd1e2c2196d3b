"use client";

export default function Hydration() {
  return <h1>{typeof window === "undefined" ? "Server" : "Browser"}</h1>;
}
