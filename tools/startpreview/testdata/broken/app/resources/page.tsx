"use client";

import { useEffect } from "react";

export default function Resources() {
  useEffect(() => void fetch("/api/stock", { method: "POST" }), []);
  return <img src="/logo.png" alt="Logo" loading="lazy" width={90} height={90} style={{ marginTop: 9000 }} />;
}
