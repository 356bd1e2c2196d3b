# Installs a repository's packages, running none of their scripts.
# Arguments: the kind of package manager, the npm package that holds it, and the folder to put that in.
set -eu
kind=$1 release=$2 managers=$3

# A git dependency would run its own prepare script, so git is a program that fails.
mkdir -p "$managers" /tmp/shims
ln -s /bin/false /tmp/shims/git
export PATH="/tmp/shims:$managers/node_modules/.bin:$PATH"

if [ -n "$release" ]; then
  (cd "$managers" && npm install --prefix . --no-save --no-package-lock -- "$release" >/dev/null)
fi

case $kind in
  npm)
    # A lockfile that names no registry stays that way.
    if grep -qs '"resolved"' package-lock.json npm-shrinkwrap.json; then omit=false; else omit=true; fi
    npm install --ignore-scripts --omit-lockfile-registry-resolved=$omit
    ;;
  pnpm)
    pnpm install --ignore-scripts --ignore-pnpmfile --no-frozen-lockfile --reporter=append-only
    ;;
  yarn)
    yarn install --ignore-scripts --ignore-engines --non-interactive --no-progress --registry "$(npm config get registry)"
    ;;
  berry)
    YARN_NPM_REGISTRY_SERVER=$(npm config get registry) YARN_ENABLE_IMMUTABLE_INSTALLS=0 YARN_ENABLE_HARDENED_MODE=0 \
      yarn install --mode=skip-build
    ;;
esac
