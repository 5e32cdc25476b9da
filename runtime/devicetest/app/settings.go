package app

import (
	"image"
	"slices"
	"strings"
	"time"
)

// Settings describes a phone's own Settings app, as far as the flows in conformance/devices go.
type Settings struct {
	ID     string
	Search string // the label of the search bar
	// Pages holds the rows of each page, by its title. The first page is "Settings".
	Pages map[string][]string
}

var (
	AndroidSettings = Settings{"com.android.settings", "Search settings", map[string][]string{
		"Settings": strings.Split("Network & internet,Connected devices,Apps,Notifications,Battery,Storage,Sound & vibration,Display,"+
			"Wallpaper & style,Accessibility,Security & privacy,Location,Safety & emergency,Passwords & accounts,System,About emulated device", ","),
		"Network & internet": {"Internet", "SIMs", "Airplane mode", "Hotspot & tethering"},
	}}
	IOSSettings = Settings{"com.apple.Preferences", "Search", map[string][]string{
		"Settings": strings.Split("Apple Account,General,Accessibility,Action Button,Apple Intelligence & Siri,Camera,"+
			"Home Screen & App Library,StandBy,Wallpaper,Notifications,Sounds & Haptics,Focus,Screen Time,Privacy & Security,Game Center,iCloud,Apps", ","),
		"General": {"About", "AutoFill & Passwords", "Dictionary", "Fonts", "Keyboard"},
		"About":   {"Name", "iOS Version", "Model Name"},
	}}
)

const (
	settingsRowHeight = 80
	firstPage         = "Settings"
)

// Become makes the app a Settings app in place of the demo, with the same pace and methods.
func (a *App) Become(settings Settings) {
	a.lock()
	defer a.mu.Unlock()
	a.settings, a.process = &settings, nil
}

// ID is the constant ID, or that of the Settings app which the app has become.
func (a *App) ID() string {
	a.lock()
	defer a.mu.Unlock()
	if a.settings != nil {
		return a.settings.ID
	}
	return ID
}

// page lays out the search screen, or the page that was opened last.
func (s *Settings) page(p *process) *Element {
	back := button("back", "Back", p.leave)
	var root *Element
	var rows []string
	switch depth := len(p.screens); {
	case p.screen() == search:
		root, rows = column(back, p.field(Field, "query", s.Search)), s.results(p.fields["query"])
	case depth == 0:
		bar := button("search-bar", s.Search, func() { p.screens, p.focus, p.scrolled = append(p.screens, search), "query", 0 })
		root, rows = column(text("title", firstPage), bar), s.Pages[firstPage]
	default:
		title := p.titles[depth-1]
		root, rows = column(back, text("title", title)), s.Pages[title]
	}
	scroller := &Element{Kind: List, ID: "list", Bounds: listBounds}
	for i, name := range rows {
		y := listBounds.Min.Y + i*settingsRowHeight - p.scrolled
		scroller.Children = append(scroller.Children, &Element{
			Kind: Row, Text: name, Bounds: image.Rect(0, y, Width, y+settingsRowHeight),
			tapped: func(time.Duration) { p.openPage(name) },
		})
	}
	root.Children = append(root.Children, scroller)
	return root
}

func (p *process) openPage(title string) {
	depth := len(p.screens)
	if p.titles == nil {
		p.titles = map[int]string{}
	}
	p.titles[depth], p.screens, p.scrolled = title, append(p.screens, subpage+screen(depth)), 0
}

func (s *Settings) results(query string) (found []string) {
	for _, rows := range s.Pages {
		for _, name := range rows {
			if query != "" && strings.Contains(strings.ToLower(name), strings.ToLower(query)) {
				found = append(found, name)
			}
		}
	}
	slices.Sort(found)
	return found
}
