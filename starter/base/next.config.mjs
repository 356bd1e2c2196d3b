/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // For pipelines that have already run `npm run typecheck`.
  typescript: { ignoreBuildErrors: process.env.SKIP_BUILD_TYPECHECK === "1" },
  experimental: { turbopackFileSystemCacheForBuild: true, turbopackSourceMaps: false },
};

export default config;
