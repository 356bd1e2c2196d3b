package frame

import _ "embed"

// pinsScript shows where comments are pinned.
//
//go:embed pins.js
var pinsScript []byte
