// Package handbook is what a model must know to write code for the starter. code_writer and autofix both read it.
package handbook

import _ "embed" // for Text

// Text describes the pinned stack, the kit, and what the gates expect.
//
//go:embed handbook.md
var Text string
