package suite

import (
	"context"
	"slices"
	"sync"
	"time"

	"maestro-tools/engine/trace"
)

// job is an attempt at a flow that is still to be made.
type job struct {
	Entry
	// lane is set if no other will do.
	lane     *Lane
	attempts int // made so far
	retryOf  int
	repeat   int            // which go this is, from 1, if the flow has several
	history  *trace.History // shared with the other goes
}

// queue hands each job to the first lane that is free. The sequence runs alone,
// in order and on one lane, before all else.
type queue struct {
	mu      sync.Mutex
	changed *sync.Cond
	waiting []*job
	running int
	// inSequence is true while a flow of the sequence runs, on owner.
	inSequence bool
	owner      *Lane

	// needed ends a while after the last job has, so that a device that is still
	// opening, as in the queue of a full grid, does not hold the run up.
	needed    context.Context
	endNeeded context.CancelFunc
}

// openGrace lets an opening that is nearly done finish: one that is cut off may leave a session on a grid.
const openGrace = 15 * time.Second

func newQueue(ctx context.Context, jobs []*job) *queue {
	q := &queue{waiting: jobs}
	q.needed, q.endNeeded = context.WithCancel(ctx)
	q.changed = sync.NewCond(&q.mu)
	return q
}

func (j *job) suits(lane *Lane) bool {
	return j.Web == lane.IsWeb() && (j.lane == nil || j.lane == lane)
}

// wants is true if any job that waits could go to a lane.
func (q *queue) wants(lane *Lane) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.waiting, func(j *job) bool { return j.suits(lane) })
}

// take waits for a job. It is nil once none can come for this lane.
func (q *queue) take(lane *Lane) *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		i := slices.IndexFunc(q.waiting, func(j *job) bool { return j.suits(lane) })
		switch {
		case i < 0 && q.running == 0, q.needed.Err() != nil:
			return nil
		case i >= 0 && q.mayStart(i, lane):
			j := q.waiting[i]
			if i == 0 {
				q.waiting = q.waiting[1:]
			} else {
				q.waiting = slices.Delete(q.waiting, i, i+1)
			}
			q.running++
			if j.InSequence {
				q.inSequence, q.owner = true, lane
			}
			return j
		}
		q.changed.Wait()
	}
}

func (q *queue) mayStart(i int, lane *Lane) bool {
	if q.inSequence || !q.waiting[0].InSequence {
		return !q.inSequence
	}
	return i == 0 && (q.owner == nil || q.owner == lane || q.owner.IsWeb() != lane.IsWeb())
}

// finish ends a job that was taken, and puts any retry first in line.
func (q *queue) finish(done, retry *job) {
	q.update(func() {
		q.running--
		q.inSequence = q.inSequence && !done.InSequence
		if retry != nil {
			q.waiting = slices.Insert(q.waiting, 0, retry)
		} else {
			done.history = nil // it holds captures, and the job lives as long as the run
		}
	})
}

// leave says that a lane will take no more jobs.
func (q *queue) leave(lane *Lane) {
	q.update(func() {
		if q.owner == lane {
			q.owner = nil
		}
	})
}

// drop takes jobs out, and returns them.
func (q *queue) drop(unwanted func(*job) bool) (dropped []*job) {
	q.update(func() {
		q.waiting = slices.DeleteFunc(q.waiting, func(j *job) bool {
			if unwanted(j) {
				dropped = append(dropped, j)
			}
			return len(dropped) > 0 && dropped[len(dropped)-1] == j
		})
	})
	return dropped
}

func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	if len(q.waiting) == 0 && q.running == 0 {
		time.AfterFunc(openGrace, q.endNeeded)
	}
	q.changed.Broadcast()
}
