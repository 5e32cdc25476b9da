package process

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

const maxOutput = 1 << 20

// Tail keeps the last megabyte that is written to it. It is safe for concurrent use.
type Tail struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *Tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.buffer.Write(data)
	t.buffer.Next(max(t.buffer.Len()-maxOutput, 0))
	return len(data), nil
}

// Contains reports whether the kept text holds a phrase.
func (t *Tail) Contains(phrase string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Contains(t.buffer.Bytes(), []byte(phrase))
}

// Take returns the text and forgets it.
func (t *Tail) Take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.buffer.Reset()
	return t.buffer.String()
}

// Summary picks the last lines of a program's output, and the first errors before them.
func Summary(output string) string {
	const most = 6
	lines := strings.FieldsFunc(output, func(c rune) bool { return c == '\n' || c == '\r' })
	cut := max(len(lines)-most, 0)
	earlier := slices.DeleteFunc(slices.Clone(lines[:cut]), func(line string) bool { return !strings.Contains(line, "error:") })
	return strings.Join(append(earlier[:min(len(earlier), most)], lines[cut:]...), "\n")
}
