"use client";

import { useEffect } from "react";

export default function Crash() {
  useEffect(() => {
    throw new Error("the cart is undefined");
  }, []);
  return <h1>Fine on the server</h1>;
}
