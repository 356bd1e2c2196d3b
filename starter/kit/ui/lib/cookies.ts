/** Attributes with which a cookie works both in a preview's frame and on a deployed site. */
export function cookieOptions() {
  const preview = process.env.EVEABLE_APP_URL;
  const url = appUrl();
  // Browsers count *.localhost as secure, and as another site than the page that frames it.
  if (preview && (url.protocol === "https:" || url.hostname.endsWith(".localhost"))) {
    return { httpOnly: true, path: "/", sameSite: "none", secure: true, partitioned: true } as const;
  }
  return { httpOnly: true, path: "/", sameSite: "lax", secure: url.protocol === "https:" } as const;
}

/** The address at which people open this app. */
export function appUrl() {
  const vercel = process.env.VERCEL_URL && `https://${process.env.VERCEL_URL}`;
  return new URL(process.env.EVEABLE_APP_URL || process.env.APP_URL || vercel || "http://localhost:3000");
}
