/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // These two matter only once the app has a database.
  serverExternalPackages: ["@electric-sql/pglite"],
  outputFileTracingIncludes: { "/**": ["./drizzle/**"] },
  // For pipelines that have already run `npm run typecheck`.
  typescript: { ignoreBuildErrors: process.env.EVEABLE_SEPARATE_TYPECHECK === "1" },
  experimental: { turbopackFileSystemCacheForBuild: true, turbopackSourceMaps: false },
};

export default config;
