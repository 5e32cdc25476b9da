// Package semantics is layer 2 of the oracle: Maestro's constants against our
// presets, and its patterns and selectors against ours on seeded inputs.
package semantics

import (
	"errors"
	"path/filepath"

	"maestro-tools/conformance/fixture"
	"maestro-tools/conformance/maestro"
)

// Capture writes the layer's fixtures into dir.
func Capture(dir string) error {
	return errors.Join(
		capture[any](dir, "constants", constants()),
		capture[string](dir, "patterns", patternQuestions()),
		capture[[]int](dir, "selectors", screenQuestions()),
	)
}

// Compare returns the differences between us and the fixtures in dir.
func Compare(dir string) (differences []string, err error) {
	err = errors.Join(
		compare(dir, "constants", constants(), compareConstant, &differences),
		compare(dir, "patterns", patternQuestions(), comparePattern, &differences),
		compare(dir, "selectors", screenQuestions(), compareScreen, &differences),
	)
	return differences, err
}

func capture[A, Q any](dir, kind string, questions []Q) error {
	answers, err := maestro.Ask[A](kind, questions)
	if err != nil {
		return err
	}
	return fixture.Write(filepath.Join(dir, kind+".json"), questions, answers)
}

func compare[A, Q any](dir, kind string, questions []Q, differ func(Q, A) []string, differences *[]string) error {
	answers, err := fixture.Read[A](filepath.Join(dir, kind+".json"), questions)
	for i, answer := range answers {
		*differences = append(*differences, differ(questions[i], answer)...)
	}
	return err
}
