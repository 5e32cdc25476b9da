package edits

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// generator writes a small suite in which few names are used in many ways, so that they collide.
type generator struct {
	*rand.Rand
	values int
}

var (
	names = []string{"USER", "CITY", "PIN", "TOKEN", "mode"}
	keys  = []string{"user", "name", "code"}

	subflows = []string{"tests/parts/a.yaml", "shared/b.yml", "shared/deep er/c.yaml"}
	scripts  = []string{"tests/x.js", "shared/y.js", "scripts/z.js"}

	// In these, %V is a variable, %K and %L are keys, %T is a fresh text, and %N makes a local name unique.
	statements = []string{
		"output.%K = {%L: %V}",
		"output.%K = {%L: '%T', other: %V}",
		"function f%N(%V) { return '%T' + %V }\noutput.text = f%N('a') + %V",
		"var %V = %V || '%T'\noutput.text = %V",
		"if (%V) { %V = %V.toUpperCase(); output.text = %V }",
		"{ const local = String(%V); output.text = local + %V }",
		"const o%N = {%L: '%T'}; o%N.%L += %V; output.%K = o%N",
		"{ const {%K} = output; output.text = %K?.%L }",
		"{ const {%K: {%L = '%T'} = {}} = output; output.text = %L }",
		"{ const %L = '%T'; output.%K = {%L} }",
		"output.%K = [1, 2].map(n => ({%L: n + '%T'}))[1]",
		"output.text = JSON.stringify({%V})",
		"output.text = JSON.stringify(output.%K)",
		"output.%K = json('{\"%L\": \"%T\"}')",
		"output.later = () => '%T' + %V",
		"for (const %V of ['%T']) output.text = %V",
		"try { throw '%T' } catch (%V) { output.text = %V }",
	}
	steps = []string{
		"- inputText: ${%V}",
		"- inputText: \"%T ${%V} \\\\${%V} %V\" # ${%V}",
		"- inputText: ${output.%K?.%L} ${output.text}",
		"- inputText: >\n    %T ${output['%K']?.['%L']}\n\n    ${%V}",
		"- inputText: ${output.later?.()}",
		"- inputText: ${[1].map(local => local + %V)}",
		"- evalScript: ${output.text = %V}",
		"# maestro-ls: ignore undefined-variable\n- openLink: https://example.com/${%V}",
		"- launchApp:\n    clearState: true\n    arguments: {a: \"${%V}\"}",
		"- tapOn:\n    text: Go\n    index: 0",
		"- back",
	}
)

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

var blank = regexp.MustCompile(`%[A-Z]`)

func (g *generator) fill(template string) string {
	g.values++
	chosen := map[string]string{
		"%V": pick(g.Rand, names), "%K": pick(g.Rand, keys), "%L": pick(g.Rand, keys),
		"%T": fmt.Sprintf("text%03d", g.values), "%N": fmt.Sprint(g.values),
	}
	return blank.ReplaceAllStringFunc(template, func(name string) string { return chosen[name] })
}

func (g *generator) suite() map[string]string {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 80)))
	files := map[string]string{
		"maestro-run.toml":     g.fill("expressions = \"javascript\"\nsecrets = [\"PIN\", \"code\"]\n[env]\n%V = \"%T\"\n"),
		"config.yaml":          "flows: [\"tests/*\"]\n",
		"tests/shots/home.png": picture.String(),
		"media/photo.png":      picture.String(),
	}
	for _, name := range scripts {
		files[name] = g.fill("const local = '%T'; output.text = local + %V;\n")
		for range 3 {
			files[name] += g.fill(pick(g.Rand, statements)) + ";\n"
		}
	}
	for i, name := range subflows {
		files[name] = g.flow(name, subflows[i+1:], 3)
	}
	for _, name := range []string{"tests/one.yaml", "tests/two.yaml"} {
		files[name] = g.flow(name, subflows, 6)
	}
	return files
}

func (g *generator) flow(name string, callees []string, length int) string {
	text := "appId: " + path.Base(name) + "\n" + g.env("")
	if g.IntN(3) == 0 {
		text += "onFlowStart:\n" + indent(g.steps(name, callees, 1), "  ")
	}
	text += "---\n" + g.steps(name, callees, length)
	if g.IntN(4) == 0 {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (g *generator) env(margin string) string {
	entries := []string{"%V: %T", "%V: ${%V || '%T'}", "\"%V\": ${%V}"}
	switch g.IntN(4) {
	case 0:
		return ""
	case 1:
		return margin + "env:\n" + margin + g.fill("  %V: ") + g.fill("${%V}\n")
	}
	return margin + "env:\n" + margin + "  " + g.fill(pick(g.Rand, entries)) + "\n"
}

func (g *generator) steps(name string, callees []string, length int) (text string) {
	to := func(target string) string {
		relative, _ := filepath.Rel(path.Dir(name), target)
		return filepath.ToSlash(relative)
	}
	for range length {
		switch n := g.IntN(12); {
		case n < 2 && len(callees) > 0:
			text += "- runFlow:\n    file: " + to(pick(g.Rand, callees)) + "\n" + g.env("    ")
		case n < 5:
			text += "- runScript:\n    file: '" + to(pick(g.Rand, scripts)) + "'\n" + g.env("    ") + g.fill(steps[2]) + "\n"
		case n == 5 && length > 1:
			text += "- runFlow:\n" + g.env("    ") + "    commands:\n" + indent(g.steps(name, callees, length/2), "      ")
		case n == 6:
			text += pick(g.Rand, []string{
				"- assertScreenshot: " + to("tests/shots/home"), "- assertScreenshot: " + to("tests/shots") + "/${'home'}.png", "- addMedia: [" + to("media/photo.png") + "]",
			}) + "\n"
		default:
			text += g.fill(pick(g.Rand, steps)) + "\n"
		}
	}
	return text
}

var lineStart = regexp.MustCompile(`(?m)^(.)`)

func indent(text, margin string) string { return lineStart.ReplaceAllString(text, margin+"$1") }
