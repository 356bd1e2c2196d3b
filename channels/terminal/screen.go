// Package terminal shows sessions in a terminal or as plain lines in a pipe, and takes the user's answers.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

const (
	frameTime    = 100 * time.Millisecond
	maxTextWidth = 100
	eraseLine    = "\r\x1b[K"

	bold, dim, red, green, yellow, cyan = "1", "2", "31", "32", "33", "36"
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Screen is the only writer of escape sequences. Every method cleans the text that it is given.
type Screen struct {
	out io.Writer
	// terminal is nil for a pipe or a file.
	terminal *os.File
	colours  bool

	mu     sync.Mutex
	status string // the line that is redrawn in place
	detail string
	since  time.Time
	frame  *time.Timer
}

// NewScreen draws on a terminal, and writes plain lines to anything else.
func NewScreen(out io.Writer) *Screen {
	screen := &Screen{out: out}
	if file := asTerminal(out); file != nil && os.Getenv("TERM") != "dumb" {
		screen.terminal, screen.colours = file, os.Getenv("NO_COLOR") == ""
	}
	return screen
}

func asTerminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// IsTerminal reports whether a person is taken to be at the other end of a stream.
func IsTerminal(stream any) bool { return asTerminal(stream) != nil }

// Say prints a line.
func (s *Screen) Say(format string, args ...any) { s.print(Clean(fmt.Sprintf(format, args...))) }

// Note prints a line of less weight.
func (s *Screen) Note(format string, args ...any) {
	s.print(s.paint(dim, wrap(Clean(fmt.Sprintf(format, args...)), s.textWidth())))
}

// Reply prints Markdown, set apart from the lines around it.
func (s *Screen) Reply(text string) { s.print("\n" + s.markdown(text) + "\n") }

// Write prints a log's lines without tearing the status line.
func (s *Screen) Write(lines []byte) (int, error) {
	s.Note("%s", Line(string(lines)))
	return len(lines), nil
}

func (s *Screen) print(styled string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status != "" {
		styled = eraseLine + styled
	}
	fmt.Fprintln(s.out, styled)
}

func (s *Screen) paint(style, text string) string {
	if !s.colours {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// width is 0 where there is none.
func (s *Screen) width() int {
	if s.terminal == nil {
		return 0
	}
	width, _, _ := term.GetSize(int(s.terminal.Fd()))
	return width
}

func (s *Screen) textWidth() int { return min(s.width(), maxTextWidth) }

// Busy says what is going on: with a spinner and a clock until Rest, or in a pipe as one line.
func (s *Screen) Busy(status string) {
	if s.terminal == nil {
		s.Say("%s...", Line(status))
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status, s.detail, s.since = Line(status), "", time.Now()
	if s.frame == nil {
		s.frame = time.AfterFunc(0, s.draw)
	} else {
		s.frame.Reset(0)
	}
}

// Rest takes the spinner away.
func (s *Screen) Rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status != "" {
		s.status = ""
		fmt.Fprint(s.out, eraseLine)
	}
}

func (s *Screen) setDetail(detail string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.detail = Line(detail)
}

func (s *Screen) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status == "" {
		return
	}
	elapsed := time.Since(s.since)
	line := fmt.Sprintf("%s %s  %s", s.status, elapsed.Truncate(time.Second), s.detail)
	// A line that wrapped could not be erased.
	if width := s.width(); width > 0 {
		line = runewidth.Truncate(line, width-4, "…")
	}
	fmt.Fprint(s.out, eraseLine, s.paint(cyan, string(spinner[int(elapsed/frameTime)%len(spinner)])), " ", line)
	s.frame.Reset(frameTime)
}
