package browser

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// faults collects what goes wrong on the site's own pages; a forge's pages are not ours to judge.
type faults struct {
	base string

	mu    sync.Mutex
	page  string
	found []string
}

var assets = []network.ResourceType{
	network.ResourceTypeStylesheet, network.ResourceTypeScript, network.ResourceTypeImage,
	network.ResourceTypeFont, network.ResourceTypeManifest,
}

func (f *faults) listen(event any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			f.page = e.Frame.URL
		}
	case *runtime.EventExceptionThrown:
		f.add((&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			words := []string{"console.error:"}
			for _, arg := range e.Args {
				words = append(words, string(arg.Value)+arg.Description)
			}
			// htmx logs each request that fails, as they do when a test cuts the network or stops the server.
			if text := strings.Join(words, " "); !strings.Contains(text, "htmx:error: Failed to fetch") {
				f.add(text)
			}
		}
	case *log.EventEntryAdded:
		// The network reports every 4xx as an error, and a page or a form may rightly get one.
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			f.add(e.Entry.Text)
		}
	case *network.EventResponseReceived:
		if e.Response.Status >= 400 && slices.Contains(assets, e.Type) {
			f.add(fmt.Sprintf("%s answered %d", e.Response.URL, e.Response.Status))
		}
	}
}

func (f *faults) add(fault string) {
	if strings.HasPrefix(f.page, f.base+"/") {
		f.found = append(f.found, f.page+": "+fault)
	}
}

// TakeFaults returns the faults so far and forgets them, for a test that causes one on purpose.
func (s *Session) TakeFaults() []string {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	found := s.faults.found
	s.faults.found = nil
	return found
}
