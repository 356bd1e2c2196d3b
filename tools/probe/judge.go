package probe

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/tools/startpreview"
)

// A form is judged only by words that leave no doubt. In other languages, less is found.
var (
	promises = regexp.MustCompile(`(?i)\b(save|add|create|send|post|submit|book|place|publish|update|subscribe|reserve|register|` +
		`request|reply|comment|plus|guardar|enviar|salvar|enregistrer|envoyer|speichern|senden|salva|invia)\b|保存|送信`)
	keepsRecord = regexp.MustCompile(`(?i)\b(save|add|create|post|publish|plus)\b`)
	finishes    = regexp.MustCompile(`(?i)\b(save|create|send|submit|book|place|publish|finish|continue|next|confirm|checkout|calculate)\b`)
	adds        = regexp.MustCompile(`(?i)\b(add|plus)\b`)
	leadsOn     = regexp.MustCompile(`(?i)\b(book|place|pay|finish|continue|next|confirm|checkout)\b`)
	decides     = regexp.MustCompile(`(?i)^(yes,? )?(delete|remove|book|reserve|withdraw)\b`)
	settles     = regexp.MustCompile(`(?i)^(yes,? )?(approve|reject|decline|cancel|archive)\b`)
	deletes     = regexp.MustCompile(`(?i)^(yes,? )?delete\b`)
	needNotKeep = regexp.MustCompile(`(?i)\b(cart|basket|bag|unsubscribe|reset|check|find|look|track|verify|calculate|generate|convert|` +
		`preview|copy|download|export|print|test|filter|all|completed|selected|draft|next|continue)\b`)
	reportsSuccess = regexp.MustCompile(`(?i)\b(saved|successfully|(been|was|is|message|request) (sent|received|submitted|created|added|` +
		`updated|booked|recorded|posted|deleted|cancell?ed|approved)|you have withdrawn|in touch|get back to ` +
		`you|guardad[oa]s?|enviad[oa]|gespeichert|gesendet|salvato|inviato)\b|` +
		`enregistré|envoyé|保存しました|送信しました|^\W*(\w+ )?(sent|added|created|updated|submitted|posted|booked|received|thanks|thank you)\b\D{0,120}$`)
	reportsRefusal = regexp.MustCompile(`(?i)\b(no|not|nothing|never|cannot|unable|invalid|error|fail\w*|sorry|already|must|please|if|` +
		`unavailable|nicht|pas|non)\b|n['’]t\b`)
	mayStayInBrowser = regexp.MustCompile(`(?i)cart|basket|bag|draft|pref|setting|theme|recent|search|history|filter|checkout|wizard|name`)

	// What a browser with no network, camera or speaker throws, and a visitor's does not.
	notTheApps = regexp.MustCompile(`(NotAllowed|NotSupported|NotReadable|Abort)Error|device not found|no supported source|` +
		`PointerCapture|WebGL|Clipboard|Permissions? (check|denied)|navigator\.share`)
	noNetwork = regexp.MustCompile(`ENOTFOUND|EAI_AGAIN|ENETUNREACH|getaddrinfo`)
	noSetting = regexp.MustCompile(`(?i:not (been |yet )?(set|configured))|\b[A-Z][A-Z_]+_(KEY|TOKEN|SECRET|URL)\b`)
)

// isServerError leaves out how an app says that an outside service is not set up, as none is in a check.
func isServerError(c call) bool {
	return c.Status == http.StatusInternalServerError && (strings.HasPrefix(c.Answer, "<") || !noSetting.MatchString(c.Answer))
}

// crashes lists what fails a page for anyone.
func crashes(seen sight) []startpreview.Fault {
	if seen.Stalled {
		return []startpreview.Fault{{What: "stops responding", Detail: seen.Trouble}}
	}
	page := seen.Page
	page.FailedResources, page.Starter = nil, false // A picture's address may be one that we typed.
	page.Blank = page.Blank && !seen.Unsettled && len(page.RemoteResources) == 0
	page.Exceptions = slices.DeleteFunc(slices.Clone(page.Exceptions), func(thrown string) bool {
		return notTheApps.MatchString(thrown) || len(page.RemoteResources) > 0 && strings.Contains(thrown, "Failed to fetch")
	})
	page.ServerErrors = slices.DeleteFunc(slices.Clone(page.ServerErrors), func(line string) bool {
		return !strings.HasSuffix(line, " 500") ||
			slices.ContainsFunc(seen.Calls, func(c call) bool { return c.Status >= 500 && !isServerError(c) })
	})
	return startpreview.Faults(page)
}

func (o outcome) stored() bool {
	return len(meaningful(o.Changes)) > 0 || o.sent || o.Cookies != o.CookiesBefore || !maps.Equal(o.Storage, o.Was.Storage)
}

func (o outcome) refused() bool {
	return o.Alerts > o.Was.Alerts && !slices.ContainsFunc(o.news(), reportsSuccess.MatchString) ||
		slices.ContainsFunc(o.Calls, func(c call) bool { return c.Status >= 400 })
}

// news is the lines that the page has gained.
func (o outcome) news() []string { return append(gained(o.Was.Text, o.Text), o.Said...) }

func gained(before, after string) (lines []string) {
	had := map[string]int{}
	for line := range strings.Lines(before) {
		had[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(after) {
		line = strings.TrimSpace(line)
		had[line]--
		if had[line] < 0 && line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (o outcome) revealed() []control {
	return slices.DeleteFunc(slices.Clone(o.Controls), func(c control) bool {
		return slices.ContainsFunc(o.Was.Controls, func(old control) bool { return old.Key == c.Key })
	})
}

// judge gives what is wrong with an outcome, if anything.
func (op *operator) judge(at place, o outcome) *problem {
	c, route, name := at.last(), op.w.routeOf(at.address), quoted(at.steps)
	if faults := crashes(o.sight); len(faults) > 0 {
		return &problem{crash: true, plain: fmt.Sprintf("Using %s on the page %s ends in an error.", name, route), detail: describe(faults)}
	}
	if found := cmp.Or(misfiled(o), wiped(o)); found != nil {
		found.soft, found.plain = true, fmt.Sprintf("%s on the page %s %s.", name, route, found.plain)
		return found
	}
	storedBefore := slices.ContainsFunc(o.Calls, func(c call) bool { return op.w.worked["stores "+op.w.endpointOf(c)] })
	if o.Missing || o.Trouble != "" || o.Unsettled || o.Invalid || o.Handed || o.sent || o.refused() || storedBefore ||
		len(meaningful(o.Changes)) > 0 || o.Cookies != o.CookiesBefore {
		return nil
	}
	soft := func(plain, detail string) *problem {
		return &problem{soft: true, plain: fmt.Sprintf(plain, name, route), detail: detail}
	}
	switch {
	case op.w.hasDatabase && keptInBrowser(c, o):
		return soft("What is entered with %s on the page %s is kept only in that browser.",
			"What was typed is in localStorage or sessionStorage, and not in the app's database.")
	case !maps.Equal(o.Storage, o.Was.Storage) || o.typedIn(asJSON(o.Storage)):
		return nil
	case doesNothing(at, o):
		return soft("%s on the page %s does nothing.", "The page, the address, the cookies and the database were the same afterwards.")
	case claimsSuccess(c, o, at.address, op.w.hasDatabase) || claimsDone(at, o, op.kept):
		return soft("%s on the page %s seems to work, but saves nothing.", fmt.Sprintf(
			"No row changed, no message was sent and the browser kept nothing. The page then said: %.300q", strings.Join(o.news(), " ")))
	}
	return nil
}

func (o outcome) typedIn(text string) bool {
	return slices.ContainsFunc(o.Typed, func(word string) bool { return strings.Contains(strings.ToLower(text), word) })
}

// goesOn reports whether the form was one step of several, of which only the last need store.
func (o outcome) goesOn(c control) bool {
	later := leadsOn
	if adds.MatchString(c.Name) {
		later = finishes // It may add a line to what another button saves.
	}
	return slices.ContainsFunc(o.revealed(), func(next control) bool { return next.Fields > 0 && next.Kind == kindSubmit }) ||
		!slices.ContainsFunc(o.Calls, writes) && slices.ContainsFunc(o.Controls, func(other control) bool {
			return other.Label != c.Label && !other.Everywhere && !other.Opens && later.MatchString(other.Label)
		})
}

func writes(c call) bool { return c.Method != http.MethodGet }

func keptInBrowser(c control, o outcome) bool {
	for key, value := range o.Storage {
		if o.typedIn(value) && !mayStayInBrowser.MatchString(key) {
			return promises.MatchString(c.Name) && !needNotKeep.MatchString(c.Name) && !o.goesOn(c)
		}
	}
	return false
}

func doesNothing(at place, o outcome) bool {
	c := at.last()
	if o.Path != at.address || len(o.news()) > 0 {
		return false
	}
	still := !o.Mutated && len(o.Calls) == 0
	switch c.Kind {
	case kindAnchor:
		return still
	case kindButton:
		if still {
			return !c.Wired && !c.Current || c.Opens
		}
	case kindSubmit:
		if still && o.Filled {
			return promises.MatchString(c.Name)
		}
	}
	return mustStore(at) && slices.ContainsFunc(o.Calls, writes)
}

// mustStore is true of a button that would leave no record as it was. A record that we made has not been settled yet.
func mustStore(at place) bool {
	c := at.last()
	return c.Fields == 0 && !needNotKeep.MatchString(c.Name) &&
		(decides.MatchString(c.Name) || settles.MatchString(c.Name) && c.Kind == kindSubmit && secrets.MatchString(at.steps[0].Record))
}

// claimsDone is for a button with no fields: it says that it has worked, or takes a stored record off the page.
func claimsDone(at place, o outcome, stored map[string]bool) bool {
	news := strings.Join(o.news(), "\n")
	if !mustStore(at) || o.Path != at.address || slices.ContainsFunc(o.revealed(), inDialog) || o.goesOn(at.last()) ||
		strings.Contains(strings.ToLower(news), "undo") {
		return false
	}
	gone := func(word string) bool { return stored[word] && !strings.Contains(strings.ToLower(o.Text), word) }
	return deletes.MatchString(at.last().Name) && at.last().InForm == (at.last().Kind == kindSubmit) &&
		slices.ContainsFunc(secretsIn(at.steps[0].Record), gone) || reportsSuccess.MatchString(news) && !reportsRefusal.MatchString(news)
}

func inDialog(c control) bool { return c.InDialog }

func claimsSuccess(c control, o outcome, address string, hasDatabase bool) bool {
	news := o.news()
	if !o.Filled || c.Kind != kindSubmit && c.InForm || needNotKeep.MatchString(c.Name) || !promises.MatchString(c.Name) {
		return false
	}
	if pathOf(o.Path) != pathOf(address) {
		up := o.Path == path.Dir(pathOf(address)) && o.Path != "/" && hasDatabase
		return len(o.Typed) > 0 && (up || strings.Contains(o.Path, "thank") && !o.goesOn(c))
	}
	for _, line := range news {
		if reportsSuccess.MatchString(line) && !reportsRefusal.MatchString(line) {
			return !o.goesOn(c)
		}
	}
	if o.goesOn(c) || slices.ContainsFunc(news, reportsRefusal.MatchString) || len(o.Typed) == 0 || !hasDatabase {
		return false
	}
	return !o.StillTyped && o.typedIn(strings.Join(news, " ")) && keepsRecord.MatchString(c.Name) ||
		len(news) == 0 && c.Kind == kindSubmit && (slices.ContainsFunc(o.Calls, writes) || !o.StillTyped)
}

// quoted names a control for the owner, without the words that we typed.
func quoted(steps []control) string {
	name := strings.Join(strings.Fields(secrets.ReplaceAllString(steps[len(steps)-1].Name, "…")), " ")
	return "“" + cmp.Or(name, "a control with no name") + "”"
}

func describe(faults []startpreview.Fault) string {
	var lines []string
	for _, fault := range faults {
		lines = append(lines, strings.TrimSpace("The page "+fault.What+".\n"+fault.Detail))
	}
	return strings.Join(lines, "\n")
}
