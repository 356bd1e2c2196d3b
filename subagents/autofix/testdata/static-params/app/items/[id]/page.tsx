"use client";

import { use, useState } from "react";

export function generateStaticParams() {
  return [{ id: "one" }, { id: "two" }];
}

export default function Item({ params }: { params: Promise<{ id: string }> }) {
  const { id } = use(params);
  const [liked, setLiked] = useState(false);
  return <button onClick={() => setLiked(!liked)}>{liked ? `Liked ${id}` : id}</button>;
}
