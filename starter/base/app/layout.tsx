import type { Metadata } from "next";
import type { ReactNode } from "react";
import "./theme.css";
import "./globals.css";

export const metadata: Metadata = { title: "New app" };

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
