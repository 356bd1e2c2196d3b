import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Footer } from "@/components/footer";
import { Header } from "@/components/header";
import { head, site } from "@/site";
import "./theme.css";
import "@/styles/index.css";

export const metadata: Metadata = {
  metadataBase: process.env.SITE_URL ? new URL(process.env.SITE_URL) : undefined,
  title: head.title,
  description: head.description,
  icons: "/icon.svg",
  openGraph: { type: "website", siteName: site.name, images: head.image },
  twitter: { card: "summary_large_image" },
};

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang={head.language} dir={head.direction}>
      <body>
        <Header />
        <main id="main_content">{children}</main>
        <Footer />
        <script
          type="application/ld+json"
          dangerouslySetInnerHTML={{ __html: JSON.stringify(head.structuredData).replace(/</g, "\\u003c") }}
        />
      </body>
    </html>
  );
}
