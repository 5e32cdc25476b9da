package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// sent is a request that has no answer yet.
type sent struct {
	text string
	// entered is true of a document or a script's call. Pictures, styles and
	// the like are entered in the journal only if they fail.
	entered bool
}

func (b *browser) Address() string {
	return locked(b, func() string {
		if t := b.newest(); t != nil {
			return t.address
		}
		return ""
	})
}

func (b *browser) Entries() []device.Entry {
	return locked(b, func() (entries []device.Entry) {
		entries, b.journal = b.journal, nil
		return entries
	})
}

func (b *browser) enter(e device.Entry) {
	e.Time, e.Text = time.Now(), fmt.Sprintf("%.*s", maxEntryLength, e.Text)
	b.journal = append(b.journal[max(0, len(b.journal)-maxEntries+1):], e)
}

// followAddress notes the addresses that a page goes to without loading another.
func (b *browser) followAddress(t *tab, s *devtools.Session) {
	on(b, s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if e.FrameID == t.mainFrame() {
			b.noteAddress(t, e.URL)
		}
	})
}

func (b *browser) noteAddress(t *tab, address string) {
	t.address = fmt.Sprintf("%.*s", maxEntryLength, withoutPassword(address))
	if address != "about:blank" {
		b.enter(device.Entry{Kind: device.AddressEntry, Text: t.address})
	}
}

func (b *browser) noteRequest(t *tab, r request) {
	if r.Redirect.Status != 0 {
		b.noteStatus(t, r.RequestID, r.Redirect.Status)
	}
	if strings.HasPrefix(r.Request.URL, "data:") || r.Type == "Other" { // such as the browser's own call for an icon
		return
	}
	if len(t.requests) >= maxEntries {
		clear(t.requests) // their documents are long gone
	}
	s := sent{r.Request.Method + " " + withoutPassword(r.Request.URL), r.Type == "Document" || r.Type == "XHR" || r.Type == "Fetch"}
	t.requests[r.RequestID] = s
	if s.entered {
		b.enter(device.Entry{Kind: device.RequestEntry, Text: s.text, Request: r.RequestID})
	}
}

func (b *browser) noteStatus(t *tab, id string, status int) {
	b.noteOutcome(t, id, strings.TrimSpace(strconv.Itoa(status)+" "+http.StatusText(status)), status >= http.StatusBadRequest)
}

func (b *browser) noteOutcome(t *tab, id, outcome string, failed bool) {
	s, known := t.requests[id]
	delete(t.requests, id)
	if known && (s.entered || failed) {
		b.enter(device.Entry{Kind: device.RequestEntry, Text: s.text, Request: id, Outcome: outcome, Failed: failed})
	}
}
