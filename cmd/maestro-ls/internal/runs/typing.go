package runs

import (
	"fmt"
	"maps"
	"strings"

	"maestro-tools/analysis/syntax"
)

// Typing gathers the keys that a person types into one field into one step.
// The zero value has begun none.
type Typing struct {
	// Step is the list item that stands for the keys so far.
	Step string
	// Variable holds a password, in place of a literal. It is empty for other text.
	Variable string
	// Fresh says that the variable was made for this password, and was not one that had its value already.
	Fresh  bool
	Text   string
	erased int
}

// Type adds text. It is true if that made the step longer, and false if it began another.
// env has the variables that runs are given.
func (t *Typing) Type(text string, password bool, env map[string]string) (extended bool) {
	extended = t.Text != "" && password == (t.Variable != "")
	if !extended {
		*t = Typing{}
	}
	t.Text += text
	t.Step = "- inputText: " + syntax.Scalar(strings.ReplaceAll(t.Text, "${", `\${`))
	if password {
		t.name(env)
	}
	return extended
}

// Erase is Type for Backspace. A slip in a password is fixed in its value, which would otherwise come in pieces.
func (t *Typing) Erase(env map[string]string) (extended bool) {
	if typed := []rune(t.Text); t.Variable != "" && len(typed) > 1 {
		t.Text = string(typed[:len(typed)-1])
		t.name(env)
		return true
	}
	*t = Typing{erased: t.erased + 1}
	t.Step = fmt.Sprintf("- eraseText: %d", t.erased)
	return t.erased > 1
}

// name takes the variable that has the password already, or else a new one. Its name makes
// it a secret, and lets `maestro-run` take it from the shell.
func (t *Typing) name(env map[string]string) {
	env = maps.Clone(env)
	if t.Fresh {
		delete(env, t.Variable)
	}
	for n := 1; ; n++ {
		t.Variable = "MAESTRO_PASSWORD"
		if n > 1 {
			t.Variable = fmt.Sprintf("MAESTRO_%d_PASSWORD", n)
		}
		if value, taken := env[t.Variable]; !taken || value == t.Text {
			t.Step, t.Fresh = "- inputText: ${"+t.Variable+"}", !taken
			return
		}
	}
}
