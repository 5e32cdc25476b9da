package web

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// The log keeps the newest entries, and the start of each.
const (
	maxEntries     = 1000
	maxEntryLength = 4000
)

func (b *browser) followLog(s *devtools.Session) {
	on(b, s, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		var words []string
		for _, argument := range e.Args {
			words = append(words, devtools.DescribeValue(argument))
		}
		b.note(string(e.Type), strings.Join(words, " "))
	})
	on(b, s, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		b.note(device.UncaughtEntry, devtools.DescribeException(e.ExceptionDetails))
	})
	on(b, s, cdplog.EntryAdded, func(e cdplog.EventEntryAdded) {
		write := b.note
		if e.Entry.Source == "network" && e.Entry.NetworkRequestID != "" {
			write = b.logLine // the journal has the request itself
		}
		write(string(e.Entry.Level), strings.TrimSpace(e.Entry.Text+" "+withoutPassword(e.Entry.URL)))
	})
	devtools.Send(s, cdplog.Enable, cdp.Empty{})
}

func (b *browser) logLine(kind, text string) {
	b.log = append(b.log[max(0, len(b.log)-maxEntries+1):], fmt.Sprintf("%s: %.*s\n", kind, maxEntryLength, text))
}

// note writes to both the log and the journal.
func (b *browser) note(kind, text string) {
	b.logLine(kind, text)
	b.enter(device.Entry{Kind: kind, Text: text, Failed: kind == device.UncaughtEntry || kind == "error" || kind == "assert"})
}

func (b *browser) Log(context.Context) (text string, _ error) {
	b.update(func() { text, b.log = strings.Join(b.log, ""), nil })
	return text, nil
}
