package deployvercel

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// Vercel's limit for all the values of one deployment.
const maxEnvBytes = 64 << 10

var (
	envName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,255}$`)
	// An app's values pass through the CLI's own environment, so these would steer it, Node, git or the loader.
	steeringName = regexp.MustCompile(`(?i)^(` +
		`(VERCEL|NOW|ZEIT|NODE|NPM|YARN|PNPM|COREPACK|LD|DYLD|GLIBC|MALLOC|GIT|XDG|SSL|OPENSSL|UV|V8|ESBUILD|BASH|LC|FF|FORCE|EVEABLE)(_.*)?` +
		`|(HTTPS?|ALL|NO)_PROXY|NO_(COLOR|DEPRECATION|UPDATE_NOTIFIER)|ENABLE_EXPERIMENTAL_COREPACK` +
		`|PATH|HOME|PWD|USER|SHELL|SHELLOPTS|ENV|IFS|PS4|TERM|TMP|TEMP|TMPDIR|CI|DEBUG|AI_AGENT|CLAUDECODE|EDITOR|VISUAL` +
		`|GCONV_PATH|LOCPATH|NLSPATH|HOSTALIASES|LOCALDOMAIN|RES_OPTIONS)$`)

	scriptFile      = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	testFile        = regexp.MustCompile(`\.(test|spec|d)\.[^/]*$|^public/`)
	comment         = regexp.MustCompile(`(?s)(^|\s)(/\*.*?\*/|//[^\n]*)`)
	clientDirective = regexp.MustCompile(`^[\s\x{FEFF}]*["']use client["']`)
	envRead         = regexp.MustCompile("process\\.env(?:\\??\\.(\\w+)|\\[\\s*[\"'`](\\w+)[\"'`]\\s*\\])")
	envDestructured = regexp.MustCompile(`\{([^{}]*)\}\s*=\s*process\.env\b`)
	leadingName     = regexp.MustCompile(`(?:^|,)\s*(\w+)`)
)

// CheckEnvName says why an app cannot have a value of that name.
func CheckEnvName(name string) error {
	switch {
	case !envName.MatchString(name):
		return fmt.Errorf("%q is not a variable name: start with a letter, and use only letters, digits and underscores", name)
	case steeringName.MatchString(name):
		return fmt.Errorf("%s is reserved, because it would change how the deployment tools run", name)
	}
	return nil
}

func checkEnv(values map[string]string) error {
	total := 0
	for name, value := range values {
		if err := CheckEnvName(name); err != nil {
			return err
		}
		if strings.ContainsRune(value, 0) {
			return fmt.Errorf("the value of %s holds a NUL character", name)
		}
		total += len(name) + len(value)
	}
	if total > maxEnvBytes {
		return fmt.Errorf("the app's values are larger than %d KiB in all", maxEnvBytes>>10)
	}
	return nil
}

// ReadByServer narrows the offered values to those that the app's server code reads from process.env by name.
// A NEXT_PUBLIC_ value would reach every visitor, so it is never taken.
func ReadByServer(tree spec.Tree, offered map[string]string) map[string]string {
	read := map[string]string{}
	take := func(name string) {
		if value, ok := offered[name]; ok && !strings.HasPrefix(name, "NEXT_PUBLIC_") {
			read[name] = value
		}
	}
	for name, content := range tree {
		if !scriptFile.MatchString(name) || testFile.MatchString(name) {
			continue
		}
		code := comment.ReplaceAllString(strings.TrimPrefix(string(content), "\uFEFF"), " ")
		if clientDirective.MatchString(code) {
			continue
		}
		for _, match := range envRead.FindAllStringSubmatch(code, -1) {
			take(match[1] + match[2])
		}
		for _, match := range envDestructured.FindAllStringSubmatch(code, -1) {
			for _, field := range leadingName.FindAllStringSubmatch(match[1], -1) {
				take(field[1])
			}
		}
	}
	return read
}
