package codeedit

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
)

var (
	compilerError = regexp.MustCompile(`^(\S.*?)\((\d+),(\d+)\): error TS\d+: (.*)`)
	importError   = regexp.MustCompile(`^(\S.*?):(\d+)(): (Cannot find module .*)`)
)

// Problem has no place if it is about the app as a whole.
type Problem struct {
	Place
	Message string `json:"message"`
}

// Problems are what a type check found.
type Problems struct {
	Problems []Problem `json:"problems"`
	More     bool      `json:"more" doc:"There were too many to list."`
}

// ProblemsIn reads a type check's failure, which gives at least one.
func ProblemsIn(failure *spec.Failure) Problems {
	found := Problems{Problems: []Problem{}}
	if failure == nil {
		return found
	}
	log := strings.ReplaceAll(failure.Log, sandbox.AppDir+"/", "")
	for line := range strings.SplitSeq(log, "\n") {
		match := compilerError.FindStringSubmatch(line)
		if match == nil {
			match = importError.FindStringSubmatch(line)
		}
		if last := len(found.Problems) - 1; match != nil {
			row, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			found.Problems = append(found.Problems, Problem{Place{match[1], row, max(column, 1)}, match[4]})
		} else if last >= 0 && strings.HasPrefix(line, " ") {
			found.Problems[last].Message += "\n" + line
		}
	}
	if len(found.Problems) == 0 {
		found.Problems = append(found.Problems, Problem{Message: strings.TrimSpace(failure.Summary + "\n" + log)})
	}
	found.More = strings.HasPrefix(log, "[earlier output left out]")
	return found
}
