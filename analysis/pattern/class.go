package pattern

// class reads a bracketed class whose `[` has been read.
func (t *translator) class(start int) set {
	defer t.descend(start)()
	negated := t.raw(0) == '^' && t.accept('^')
	members := t.members(start, true)
	t.at++
	if negated {
		return members.not()
	}
	return members
}

// members reads up to a class's `]`, which as the first member is a character.
func (t *translator) members(start int, first bool) set {
	var all set
	for ; first || t.peek() != ']'; first = false {
		at := t.at
		switch c := t.peek(); {
		case c == end:
			t.fail(start, "`[` is never closed")
		case t.accept('['):
			all = all.or(t.class(at))
		case c == '&' && t.raw(1) == '&':
			t.at += 2
			all = t.intersected(start, all, first)
		default:
			all = all.or(t.member())
		}
		t.size += len(all)
		if t.size > maxTranslation {
			t.refuse(start, "it is too long")
		}
	}
	return all
}

// intersected reads the right side of `&&`. An empty side is ignored.
func (t *translator) intersected(start int, left set, leftEmpty bool) set {
	defer t.descend(start)()
	var right set
	rightEmpty := true
	for ; t.peek() != ']' && t.peek() != '&'; rightEmpty = false {
		if at := t.at; t.accept('[') {
			right = right.or(t.class(at))
		} else {
			right = right.or(t.members(start, true))
		}
	}
	switch {
	case leftEmpty && rightEmpty:
		t.fail(start, "`&&` has nothing on either side")
	case leftEmpty:
		return right
	case rightEmpty:
		return left
	}
	return left.and(right)
}

// member reads a character, a range or a shorthand.
func (t *translator) member() set {
	start := t.at
	low, class := t.classChar()
	if low == end {
		return class
	}
	if t.peek() != '-' || t.raw(1) == '[' || t.raw(1) == ']' {
		return t.char(low)
	}
	t.at++
	high, _ := t.classChar()
	if high < low {
		t.fail(start, "the range does not run from a lower character to a higher one")
	}
	return t.between(low, high)
}

func (t *translator) classChar() (rune, set) {
	start := t.at
	c := t.next()
	if c != '\\' {
		return c, nil
	}
	// In a range, Java reads `\v` as one character.
	if t.raw(0) == 'v' && (t.raw(1) == '-' || t.chars[start-1] == '-') {
		t.at++
		return '\v', nil
	}
	return t.escape(start)
}
