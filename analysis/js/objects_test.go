package js

import (
	"slices"
	"strings"
	"testing"
)

// keyIn follows a script and a later `${output.a.k}`, and returns that k.
func keyIn(t *testing.T, script string) (*Key, *Program) {
	const read = "output.a.k"
	programs := []*Program{parse(t, script), parse(t, read)}
	return FollowObjects(programs).Key(programs[1], len(read)-1), programs[0]
}

// A K marks each k that is the same key.
func TestAKeyIsFollowedWhereverItsObjectGoes(t *testing.T) {
	for _, marked := range []string{
		"const a = {K: 1}, b = {k: 2}; output.a = a",
		"a = {}; a.K = 1; a['K']; output.a = a; 'K' in a; delete a?.K",
		"const o = output; o.a = {'K': {k: 1}}",
		"const {a} = output, {K} = a, {a: {K: x = 1}} = output",
		"function make(k) { return {K} } output.a = make(1)",
		"const fill = (x) => { x.K = 1 }; fill(output.a); (function (a) { a.k })({})",
		"output.a = X ? {K: 1} : output.b || {K: 2}",
		"const base = {K: 1}; output.a = {...base}; Object.assign(output, {a: {K: 2}})",
		"const all = [{K: 1}]; all.push({K: 2}); output.a = all.filter(x => x.K)[0]; for (const y of all) y.K",
		"output.a = [1].map(k => ({K}))[X]",
		"const by = {en: {K: 1}, de: {K: 2}}; output.a = by[LANG]",
		"output.a = {K: 1, m() { return this.K }, get g() { return this.K }}; output.a.m()",
		"output.a = {K: json(X).k.trim()}; console.log('a ' + JSON.stringify(output.a))",
		"function id(x) { return x } function apply(f, x) { return f(x) } output.a = apply(id, {K: 1})",
	} {
		key, script := keyIn(t, strings.ReplaceAll(marked, "K", "k"))
		got := []byte(strings.ReplaceAll(marked, "K", "k"))
		for _, place := range key.Places {
			if place.Program == script {
				got[place.Start] = 'K'
			}
		}
		if string(got) != marked || key.Exposed != nil {
			t.Errorf("got  %s, exposed at %v\nwant %s", got, key.Exposed, marked)
		}
	}
}

func TestKeysThatUnseenCodeKnowsAreExposed(t *testing.T) {
	for _, script := range []string{
		"output.a = json(X)", "output.a = http.get(X).headers", "output.a = new User()", "output = JSON.parse(X)",
		"http.post(X, {body: JSON.stringify(output)})", "Object.keys(output.a)", "for (const key in output.a) {}",
		"output.a[X]", "output.a = {[X]: 1}", "output.a.hasOwnProperty('k')", "[output.a].map(JSON.stringify)",
		"eval(X)", "with (output.a) { k }", "try { throw output.a } catch (e) { e.k }",
		"function f() { arguments[0].k } f(output.a)", "const f = (...all) => all[0].k; f(output.a)",
		"function f(x) { x.k } f.call(null, output.a)", "class C { m(x) { output.a = x } }",
	} {
		if key, _ := keyIn(t, script); key.Exposed == nil {
			t.Errorf("%s: not exposed", script)
		}
	}
}

func TestComputedNames(t *testing.T) {
	for _, code := range []string{"eval(A)", "globalThis[A]", "this.A", "new Function(A)", "globalThis.A", "({m() { this.a }})"} {
		_, found := parse(t, code).ComputesNames()
		if want := !slices.Contains([]string{"globalThis.A", "({m() { this.a }})"}, code); found != want {
			t.Errorf("%s: got %t", code, found)
		}
	}
}
