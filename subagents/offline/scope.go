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

	beyondOnePage = regexp.MustCompile(`(?i)\b(?:log ?-?ins?|signs? ?-?in|logs in|authentication|(?:user|customer|member) accounts?|` +
		`members[- ]only|checkout|shopping (?:cart|basket)|e-?commerce|(?:take|accept|online|card) payments?|(?:pay|buy) online|` +
		`(?:an?|the|in|to) database|admin (?:panel|area|page)|live chat|calculator|multi-?page|` +
		`(?:multiple|several|separate|two|three|four|five|six|[2-9])[ -]pages?|(?:bi|multi)lingual|(?:in|into) (?:german|french|spanish|` +
		`italian|portuguese|dutch|welsh|polish|turkish|arabic|japanese|chinese|hindi))\b|(?:^|, )database\b`)
)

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
	} else if err := checkFeatures(r.wanted); err != nil {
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
func checkFeatures(instruction string) error {
	if found := beyondOnePage.FindString(negated.ReplaceAllString(instruction, "")); found != "" {
		return cannot("do “" + trim(found) + "”, only one page of words and pictures in English")
	}
	return nil
}
