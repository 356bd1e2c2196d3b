package terminal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

const (
	prompt               = "> "
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	pastedBreak          = "↵"
)

// Keyboard reads what the user enters: with editing and history on a terminal, and line by line from anything else.
type Keyboard struct {
	screen   *Screen
	terminal *os.File
	editor   *term.Terminal
	lines    *bufio.Reader
}

// NewKeyboard reads from in, and prompts on the screen.
func NewKeyboard(in io.Reader, screen *Screen) *Keyboard {
	keyboard := &Keyboard{screen: screen, terminal: asTerminal(in), lines: bufio.NewReader(in)}
	if keyboard.terminal != nil && screen.terminal != nil {
		keyboard.editor = newEditor(keyboard.lines, screen.terminal)
	}
	return keyboard
}

func newEditor(in *bufio.Reader, out io.Writer) *term.Terminal {
	return term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&pastes{from: in}, out}, prompt)
}

// Read gives the next entry that is not blank. Its error is io.EOF at Ctrl-C, Ctrl-D or the end of the input.
// It must not be called again after an error.
func (k *Keyboard) Read(ctx context.Context) (string, error) {
	read := k.readPlain
	if k.editor != nil {
		restore, err := k.takeTerminal()
		if err != nil {
			return "", err
		}
		defer restore()
		read = k.readEdited
	}
	var entry string
	done := make(chan error, 1)
	go func() {
		var err error
		for entry == "" && err == nil {
			entry, err = read()
			entry = strings.TrimSpace(strings.TrimPrefix(entry, "\ufeff"))
		}
		done <- err
	}()
	select {
	case err := <-done:
		return entry, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (k *Keyboard) takeTerminal() (restore func(), err error) {
	descriptor := int(k.terminal.Fd())
	before, err := term.MakeRaw(descriptor)
	if err != nil {
		return nil, err
	}
	if width, height, _ := term.GetSize(descriptor); width > 0 {
		_ = k.editor.SetSize(width, height) // it only redraws
	}
	k.editor.SetBracketedPasteMode(true)
	return func() {
		k.editor.SetBracketedPasteMode(false)
		_ = term.Restore(descriptor, before) // the terminal has gone
		fmt.Fprintln(k.screen.out)
	}, nil
}

func (k *Keyboard) readEdited() (string, error) {
	line, err := k.editor.ReadLine()
	return strings.ReplaceAll(line, pastedBreak, "\n"), err
}

// pastes shows the line breaks of a paste as a sign, so that it stays one entry until the user presses Enter.
type pastes struct {
	from    *bufio.Reader
	recent  string
	pasting bool
}

func (p *pastes) Read(into []byte) (int, error) {
	next, err := p.from.ReadByte()
	if err != nil {
		return 0, err
	}
	p.recent = p.recent[max(0, len(p.recent)-len(pasteStart)+1):] + string([]byte{next})
	p.pasting = (p.pasting || p.recent == pasteStart) && p.recent != pasteEnd
	if p.pasting && strings.HasSuffix(p.recent, "\r\n") {
		return 0, nil
	} else if p.pasting && (next == '\r' || next == '\n') {
		return copy(into, pastedBreak), nil
	}
	return copy(into, []byte{next}), nil
}

func (k *Keyboard) readPlain() (string, error) {
	line, err := k.lines.ReadString('\n')
	if strings.TrimSpace(line) == "" {
		return "", err
	}
	if k.terminal == nil {
		k.screen.Say("%s%s", prompt, Line(line))
	}
	return line, nil
}
