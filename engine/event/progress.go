package event

import "slices"

// Progress counts the flows of a run. A retry takes back the failure that it replaces.
type Progress struct {
	Total, Done int
	// Failed holds the flowEnd of each flow that has failed.
	Failed []Event
}

// Observe counts one event.
func (p *Progress) Observe(e Event) {
	switch {
	case e.Kind == RunStart:
		*p = Progress{Total: e.Total}
	case e.Kind == FlowStart && e.RetryOf != 0:
		p.Failed = slices.DeleteFunc(p.Failed, func(end Event) bool { return end.FlowID == e.RetryOf })
		p.Done--
	case e.Kind == FlowEnd:
		p.Done++
		if e.Status == Failed && !e.Interrupted {
			p.Failed = append(p.Failed, e)
		}
	}
}
