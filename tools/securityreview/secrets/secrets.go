// Package secrets finds and hides credentials in text.
package secrets

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/viper"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"
)

// Match is one secret in a text.
type Match struct {
	Kind  string // such as "stripe-access-token"
	Value string
	Line  int
}

// genericRule matches any random-looking value after a word such as "key".
const genericRule = "generic-api-key"

// Formats that the gitleaks rules lack. The first group is the secret.
var extraRules = []struct{ id, keyword, pattern string }{
	{"url-password", "://", `\b[a-z][a-z0-9+]{1,20}://[^\s:/@"'` + "`" + `]*:([^\s/@"'` + "`" + `]{4,})@[\w.-]+`},
	{"model-api-key", "sk-", `\b(sk-(?:(?:proj|svcacct|admin|ant-[a-z]+\d\d|or-v1)-[\w-]{20,}|[A-Za-z0-9]{32,}))`},
	{"stripe-webhook-secret", "whsec_", `\b(whsec_[A-Za-z0-9+/]{24,})`},
	{"supabase-secret-key", "sb_secret_", `\b(sb_secret_[\w-]{20,})`},
	{"resend-api-key", "re_", `\b(re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,})\b`},
	{"groq-api-key", "gsk_", `\b(gsk_[A-Za-z0-9]{40,})`},
	{"vercel-token", "vc", `\b(vc[kpiar]_[A-Za-z0-9]{24,})`},
	{"google-client-secret", "gocspx-", `\b(GOCSPX-[\w-]{24,})`},
	{"discord-webhook", "/api/webhooks/", `discord(?:app)?\.com/api/webhooks/\d+/([\w-]{40,})`},
	{"bearer-token", "bearer ", `Bearer ([\w.~+/-]{8,}\d[\w.~+/-]{12,})`},
}

type detectors struct{ formats, generic *detect.Detector }

// load builds the detectors from the rules inside gitleaks. No file of the app's can configure them,
// and a viper of our own leaves the global one alone.
var load = sync.OnceValue(func() detectors {
	reader := viper.New()
	reader.SetConfigType("toml")
	var raw config.ViperConfig
	if err := cmp.Or(reader.ReadConfig(strings.NewReader(config.DefaultConfig)), reader.Unmarshal(&raw)); err != nil {
		panic(err) // the rules are compiled in
	}
	formats, err := raw.Translate()
	if err != nil {
		panic(err)
	}
	for _, extra := range extraRules {
		formats.Rules[extra.id] = config.Rule{RuleID: extra.id, Regex: regexp.MustCompile(extra.pattern), Keywords: []string{extra.keyword}}
		formats.Keywords[extra.keyword] = struct{}{}
	}
	generic := config.Config{
		Rules:      map[string]config.Rule{genericRule: formats.Rules[genericRule]},
		Keywords:   map[string]struct{}{},
		Allowlists: formats.Allowlists,
	}
	for _, keyword := range formats.Rules[genericRule].Keywords {
		generic.Keywords[keyword] = struct{}{}
	}
	delete(formats.Rules, genericRule)
	both := detectors{detect.NewDetector(formats), detect.NewDetector(generic)}
	both.formats.IgnoreGitleaksAllow, both.generic.IgnoreGitleaksAllow = true, true
	return both
})

// Find lists the secrets in text. Placeholders and keys that are meant to be published are left out.
func Find(ctx context.Context, text string) []Match {
	var matches []Match
	seen := map[Match]bool{}
	add := func(kind, value, around string, line int) {
		place := Match{Value: value, Line: line}
		if !seen[place] && !isHarmless(kind, value, around, text) {
			seen[place] = true
			matches = append(matches, Match{kind, value, line})
		}
	}
	// No path is given, since gitleaks skips files by name.
	found := load().formats.DetectContext(ctx, detect.Fragment{Raw: text}) //nolint:staticcheck // v8 takes no other type
	slices.SortStableFunc(found, func(a, b report.Finding) int { return cmp.Compare(a.RuleID, b.RuleID) })
	for _, finding := range found {
		add(finding.RuleID, finding.Secret, finding.Match, finding.StartLine+1)
	}
	// The generic rule is slow and its keywords are in most files, so it sees only lines that could match.
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !hasRandomWord(line) {
			continue
		}
		for _, finding := range load().generic.DetectContext(ctx, detect.Fragment{Raw: line}) { //nolint:staticcheck // as above
			add(genericRule, finding.Secret, finding.Match, number)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Line - b.Line })
	return matches
}

// hasRandomWord reports whether line has a word with a digit that is long enough for the generic rule.
func hasRandomWord(line string) bool {
	const shortest = 10
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`,;:(){}[]<>", r) }) {
		if len(word) >= shortest && strings.ContainsAny(word, "0123456789") {
			return true
		}
	}
	return false
}
