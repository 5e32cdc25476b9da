package lazy

import "testing"

func TestAnExpressionIsCompiledOnce(t *testing.T) {
	digits := Regexp(`\d+`)
	if first, second := digits(), digits(); first != second || first.FindString("a12") != "12" {
		t.Errorf("got %p and %p, which find %q", first, second, first.FindString("a12"))
	}
}

func TestABadExpressionFailsTheTestsUnused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was taken")
		}
	}()
	Regexp(`(`)
}
