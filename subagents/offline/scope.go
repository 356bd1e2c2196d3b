package offline

import (
	"regexp"
	"slices"

	"github.com/eveable/eveable/internal/spec"
)

// MaxRequestBytes is the longest message that the rules read.
const MaxRequestBytes = 20_000

var (
	appNoun = regexp.MustCompile(`(?i)\b(?:app|application|dashboard|tracker|game|calculator|crm|cms|board|kanban|clone|platform|` +
		`marketplace|system|tool|editor|chatbot|forum|wiki|blog|portal)$`)
	onePageNoun = regexp.MustCompile(`(?i)\b(?:` + siteNoun + `|portfolio|invitation|brochure|online presence)\b`)
	// What is asked for is named before any of these.
	objectEnd      = regexp.MustCompile(`(?i) (?:for|about|of|with|that|which|where|to|called|named|in|so) .*|[,:;(].*`)
	describesOne   = regexp.MustCompile(`(?i)\b(?:is|have|made|built|we (?:build|make)) `)
	worksOnRecords = regexp.MustCompile(`(?i)\b(?:to (?:track|keep track|manage|calculate|record|log|organi[sz]e)|` +
		`(?:is|are|be) (?:saved|stored|added|edited|deleted|removed|flagged|marked|calculated))\b`)
	statement = regexp.MustCompile(`(?i)^(?:we|we['’]\pL+|our|i|i['’]\pL+|my|everything|all|every)\b`)
	negated   = regexp.MustCompile(`(?i)\b(?:no|not|without|never|don['’]?t)\b[^,;.]*`)

	beyondOnePage = []struct {
		what    string
		pattern *regexp.Regexp
	}{
		{"build sign-in or accounts",
			regexp.MustCompile(`(?i)\b(?:log ?-?ins?|sign ?-?in|(?:owner|admin|user|customer|member|client|one|who|he|she) (?:logs|signs) ` +
				`in|(?:logged|signed)[ -]in (?:user|customer|member|visitor)s?|log on|authentication|auth|oauth|(?:user|customer|member|client) ` +
				`(?:accounts?|portal|area|profiles)|with accounts|members[- ]only|passwords?|create an account)\b`)},
		{"take payments", regexp.MustCompile(`(?i)\b(?:checkout|(?:shopping|a|to) ` +
			`(?:cart|basket)|stripe|paypal|e-?commerce|(?:take|accept|process|online|card) payments?|payment ` +
			`(?:form|page|processing|gateway)|pay online|buy online|credit card (?:form|details|numbers?|fields?)|card (?:details|numbers?))\b`)},
		{"build an app that stores or works on data",
			regexp.MustCompile(`(?i)(?:^|, )database\b|\b(?:(?:an?|the|my|our|with|and|in|into|to|sql|postgres|mysql) database|database[- ` +
				`](?:backed|driven)|admin (?:panel|area|page)|crud|back-?end|real-?time|drag and drop|live ` +
				`chat|calculator|(?:users?|visitors|customers|people|members) (?:can|to) ` +
				`(?:post|upload|save|create|edit|comment|vote|track|search|filter))\b`)},
		{"build more than one page",
			regexp.MustCompile(`(?i)\b(?:multi-?page|(?:multiple|several|separate|two|three|four|five|six|[2-9])[ -]pages?|sub-?pages)\b`)},
		{"write in a language other than English",
			regexp.MustCompile(`(?i)\b(?:(?:` + siteNoun +
				`|written|write it|text|copy|content|everything|all|be|it|translated?) (?:in|into|to) (?:english and )?` + languages + `|` + languages +
				`[- ]language ` + siteNoun + `|(?:bi|multi)lingual|right-to-left)\b|^in ` + languages)},
	}
)

const languages = `(?:german|french|spanish|italian|portuguese|dutch|arabic|hebrew|japanese|chinese|korean|russian|polish|turkish|` +
	`hindi|swedish|greek|indonesian|vietnamese|thai|ukrainian)`

// check refuses a request that is not for a one-page site. One that never mentions a page must open by describing a business.
func (r *reading) check(brief spec.Brief) error {
	opening := slices.IndexFunc(r.said, func(sentence string) bool { return !allIn(sentence, pleasantries) })
	if len(brief.Request) > MaxRequestBytes {
		return errTooLong
	} else if opening < 0 || len(brief.Material) > 0 && allIn(brief.Request, glue, materialWords, pleasantries) {
		return nil
	}
	thing, namesPage := objectEnd.ReplaceAllString(r.said[opening], ""), onePageNoun.MatchString(brief.Request)
	if appNoun.MatchString(thing) && !onePageNoun.MatchString(thing) && (!namesPage || !describesOne.MatchString(thing)) {
		return cannot("build apps, only one-page sites")
	} else if err := checkFeatures(r.wanted...); err != nil {
		return err
	}
	describes := r.kind != "" && allIn(objectEnd.ReplaceAllString(r.left[opening], ""), glue, lookGlue, styleWords(), pleasantries)
	if !namesPage && (!describes || worksOnRecords.MatchString(brief.Request)) {
		return cannot(`find a site to build in that, or read a language other than English. Try "A website for a bakery called Crumb, ` +
			`with a menu and opening hours"`)
	}
	return nil
}

var errTooLong = cannot("read a message of more than 20,000 bytes")

// checkFeatures refuses instructions that one static page cannot honour.
func checkFeatures(instructions ...string) error {
	for _, instruction := range instructions {
		for _, feature := range beyondOnePage {
			if feature.pattern.MatchString(negated.ReplaceAllString(instruction, "")) {
				return cannot(feature.what)
			}
		}
	}
	return nil
}
