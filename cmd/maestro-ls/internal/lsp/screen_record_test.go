//go:build unix

package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"maestro-tools/engine/event"
)

// panel records at the end of a.yaml, as a screen panel does.
type panel struct {
	*runner
	secrets map[string]string
}

func (r *runner) record(start string) panel {
	r.edit("a.yaml", start)
	r.run(r.offer("a.yaml", 1, "Run flow"), event.Passed)
	return panel{r, map[string]string{}}
}

func (p panel) text() string { return p.file("a.yaml").Text }

func (p panel) cursor() object {
	end := len(strings.TrimSpace(p.text()))
	return p.at("a.yaml", end, end)
}

// find is where a person sees an element. It waits for it, as they would.
func (p panel) find(selector string) event.Point {
	p.t.Helper()
	text := p.text()
	defer p.edit("a.yaml", text)
	p.edit("a.yaml", strings.TrimSpace(text)+"\n- extendedWaitUntil: {visible: "+selector+", timeout: 20000}")
	p.run(p.offer("a.yaml", p.file("a.yaml").LineCount(), "Run this step"), event.Passed)
	box := ask[matchResult](p.editor, "maestro/match", p.cursor()).Matches[0]
	return event.Point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
}

func (p panel) do(method string, params object) {
	p.t.Helper()
	params["at"] = p.cursor()
	result := ask[*struct {
		Edit    protocol.TextEdit `json:"edit"`
		End     protocol.Position `json:"end"`
		Done    bool              `json:"done"`
		Secrets map[string]string `json:"secrets"`
	}](p.editor, method, params)
	if result == nil {
		return
	}
	p.accept(result.Edit)
	maps.Copy(p.secrets, result.Secrets)
	if !result.Done {
		p.run(p.offer("a.yaml", int(result.End.Line)+1, "Run this step"), event.Passed)
	}
}

func (p panel) click(command string, at event.Point) {
	p.t.Helper()
	p.do("maestro/pick", object{"x": at.X, "y": at.Y, "command": command})
}

// keys takes ⌫ for Backspace and ⏎ for Enter.
func (p panel) keys(keys string) {
	p.t.Helper()
	for _, key := range keys {
		if name := map[rune]string{'⌫': "Backspace", '⏎': "Enter"}[key]; name != "" {
			p.do("maestro/input", object{"key": name})
		} else {
			p.do("maestro/input", object{"text": string(key)})
		}
	}
}

const orderForm = `<!doctype html><meta charset=utf-8>
<input id=name> <input id=pin type=password onkeydown="if (event.key == 'Enter') said.textContent = value == 'canary' ? 'In' : 'Out'"> <p id=said></p>
<select id=size><option>Small<option>Large</select>
<button id=":r1:" onclick="menu.hidden = false">Milk</button>
<div style="position: relative; height: 40px"><span>x</span>
  <div id=menu hidden style="position: fixed; margin-top: -20px; width: 200px; background: white" onclick="hidden = true">Oat</div></div>
<div id=strip style="touch-action: none; height: 40px" onpointermove="if (event.buttons) textContent = 'Swiped'">Strip</div>
<div style="height: 2000px"></div>
<button onclick="total.textContent = '€12.40'; this.remove()">Order</button><p id=total>€0.00</p>`

func TestAFlowIsRecordedByUsingTheApp(t *testing.T) {
	t.Parallel()
	const start = "url: ${MAESTRO_SERVE_URL}/form.html\n---\n- launchApp\n"
	p := startRunner(t, map[string]string{"app/form.html": orderForm}, object{"env": object{"MAESTRO_PASSWORD": "another"}}).record(start)
	if err := p.call("maestro/input", object{"at": p.cursor(), "text": "a"}, nil); err == nil {
		t.Error("keys are recorded with no field to take them")
	}
	p.click("tapOn", p.find("{id: name}"))
	p.keys("007: ${a}xy⌫⌫!")
	p.click("tapOn", p.find("{id: pin}"))
	p.keys("canx⌫ary⏎")
	p.click("assertVisible", p.find("In"))
	p.click("tapOn", p.find("{id: size}"))
	large := ask[screenResult](p.editor, "maestro/screen", nil).Options[1]
	p.click("tapOn", event.Point{X: large.X, Y: large.Y})
	behindMenu := p.find("x")
	p.click("tapOn", p.find("Milk"))
	p.click("tapOn", behindMenu)
	p.do("maestro/input", object{"x": 512, "y": p.find("Strip").Y, "dragTo": object{"x": 102, "y": p.find("Strip").Y}})
	p.find("Swiped")
	p.do("maestro/input", object{"x": 500, "y": 500, "scroll": object{"y": 3000}})
	p.click("tapOn", p.find("Order"))
	if said := ask[matchResult](p.editor, "maestro/match", p.cursor()).Summary; said != "This step has passed." {
		t.Errorf("after the tap the panel says %q", said)
	}
	p.click("assertVisible", p.find("{id: total}"))

	before, rest, _ := strings.Cut(p.text(), "- swipe:\n    start: 50%, ")
	_, after, _ := strings.Cut(rest, "%\n- ") // its height depends on the fonts
	if diff := cmp.Diff(start+`- tapOn:
    id: name
- inputText: '007: \${a}xy'
- eraseText: 2
- inputText: "!"
- tapOn:
    id: pin
- inputText: ${MAESTRO_2_PASSWORD}
- pressKey: Enter
- assertVisible:
    id: said
    text: In
- tapOn:
    id: size
- tapOn: Large
- tapOn: Milk
- tapOn:
    id: menu
scrollUntilVisible:
    element: Order
- tapOn: Order
- scrollUntilVisible:
    element:
      id: total
- assertVisible:
    id: total
    text: €12.40
`, before+after); diff != "" || p.secrets["MAESTRO_2_PASSWORD"] != "canary" {
		t.Errorf("with the secrets %v (-want +got):\n%s", p.secrets, diff)
	}

	p.run(command("", releaseCommand, nil), "")
	p.run(p.offer("a.yaml", 1, "Run flow"), event.Passed)
	p.check(os.WriteFile(filepath.Join(p.root, "app/form.html"), []byte(strings.Replace(orderForm, "12.40", "12.50", 1)), 0o644))
	p.edit("a.yaml", strings.Replace(p.text(), "- assertVisible:\n    id: total\n    text: €12.40", sees("€12.50")+"- assertNotVisible:\n    id: total\n    text: €12.40", 1))
	p.run(p.offer("a.yaml", 1, "Run flow"), event.Passed)
}
