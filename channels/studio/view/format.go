// Package view renders the studio's pages and their fragments.
package view

//go:generate go run github.com/a-h/templ/cmd/templ@v0.3.1118 generate

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
)

var numbers = message.NewPrinter(language.English)

// object is a JSON body for the API.
type object = map[string]any

func sessionAPI(id string, rest ...any) string { return "/api/v1/sessions/" + id + fmt.Sprint(rest...) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return numbers.Sprintf("%d %s", n, noun)
}

func grouped(n int) string { return numbers.Sprint(n) }

// money is a cost, with a plus if some of it is unknown.
func money(usage model.Usage) string {
	more := when(usage.UnpricedTokens > 0, "+")
	switch {
	case usage.Cost == 0 && usage.UnpricedTokens > 0:
		return "Unknown"
	case usage.Cost == 0:
		return "–"
	case usage.Cost < 1:
		return fmt.Sprintf("$%.4f%s", max(usage.Cost, 0.0001), more)
	}
	return fmt.Sprintf("$%.2f%s", usage.Cost, more)
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	} else if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", int(d.Minutes()), int(d.Seconds())%60)
}

func ago(at time.Time) string {
	switch since := time.Since(at); {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return count(int(since.Minutes()), "minute") + " ago"
	case since < 24*time.Hour:
		return count(int(since.Hours()), "hour") + " ago"
	}
	return at.Format(dateFormat)
}

// sentence turns a name such as design_research into words.
func sentence(name string) string { return capitalised(strings.ReplaceAll(name, "_", " ")) }

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func excerpt(text string) string { return clip.Marked(text, maxLogBytes, "…\n") }

func titleOf(summary session.Summary) string {
	if summary.Title == "" {
		return "Untitled"
	}
	return summary.Title
}

// status is a word or two on where something stands, and the tone to show it in.
type status struct{ tone, text string }

func statusOf(summary session.Summary) status {
	switch {
	case summary.Busy():
		return status{"busy", "Working"}
	case summary.Outcome == session.OutcomeDeployed:
		return status{"good", "Published"}
	case summary.Outcome == session.OutcomePreviewReady:
		return status{"good", "Preview ready"}
	case summary.Outcome == session.OutcomePartial:
		return status{"waiting", "Partly working"}
	case summary.Outcome == session.OutcomeFailed:
		return status{"bad", "Checks failed"}
	case summary.Workspace != "":
		return status{"plain", "Repository"}
	}
	return status{"plain", "Draft"}
}

// when gives text only if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
