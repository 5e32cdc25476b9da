package flow

import (
	"errors"
	"strconv"
	"strings"
)

// Point is a place on the screen or in an element.
type Point struct {
	X, Y int
	// Percent makes both numbers percentages, from 0 to 100.
	Percent bool
}

var point = evaluated(Text, parsePoint)

// parsePoint reads "x,y". One `%` is enough, and numbers after the second are ignored.
func parsePoint(text string) (Point, error) {
	p := Point{Percent: strings.Contains(text, "%")}
	var numbers []int
	for item := range strings.SplitSeq(strings.ReplaceAll(text, "%", ""), ",") {
		item = strings.TrimSpace(item)
		number, err := strconv.ParseInt(item, 10, 32)
		if _, notNumber := parseNumber(item); err != nil && notNumber == nil {
			return p, errors.New("must be made of whole numbers")
		} else if err != nil {
			numbers = nil
			break
		}
		numbers = append(numbers, int(number))
	}
	if len(numbers) < 2 {
		return p, errors.New(`is not a point; write two whole numbers, as in "120, 300" or "50%, 80%"`)
	}
	p.X, p.Y = numbers[0], numbers[1]
	if p.Percent && (min(p.X, p.Y) < 0 || max(p.X, p.Y) > 100) {
		return p, errors.New("has a percentage outside 0 to 100")
	}
	return p, nil
}
