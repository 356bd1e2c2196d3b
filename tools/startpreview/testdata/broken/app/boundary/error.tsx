"use client";

export default function Apology() {
  return <h1>Something went wrong</h1>;
}
