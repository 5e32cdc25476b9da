package web

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// answerDialogs stands in for a person at the browser's own windows, which no
// flow can see and which would stop the page.
func (b *browser) answerDialogs(s *devtools.Session) {
	on(b, s, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		b.note("dialog", "accepted "+string(e.Type)+": "+e.Message)
		devtools.Send(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true, PromptText: e.DefaultPrompt})
	})
	on(b, s, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
		files := b.media
		if len(files) == 0 {
			b.note("dialog", "chose no file; give one with addMedia")
			return
		}
		if e.Mode != "selectMultiple" {
			files = files[:1]
		}
		devtools.Send(s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: files, BackendNodeID: e.BackendNodeID})
	})
	devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
}

// AddMedia names the files that file choosers pick from now on.
func (b *browser) AddMedia(_ context.Context, files []string) error {
	var paths []string
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return device.Refused("%v", err)
		}
		paths = append(paths, path)
	}
	b.update(func() { b.media = paths })
	return nil
}
