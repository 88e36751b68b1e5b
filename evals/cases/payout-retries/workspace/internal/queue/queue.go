// Package queue hands jobs to workers under a lease.
package queue

import (
	"slices"
	"sync"
	"time"
)

type job struct {
	id        string
	visibleAt time.Time
}

type Queue struct {
	mu    sync.Mutex
	jobs  []job
	lease time.Duration
}

func New(lease time.Duration) *Queue { return &Queue{lease: lease} }

func (q *Queue) Push(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job{id: id})
}

func (q *Queue) Take(now time.Time) (string, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, j := range q.jobs {
		if !j.visibleAt.After(now) {
			q.jobs[i].visibleAt = now.Add(q.lease)
			return j.id, true
		}
	}
	return "", false
}

func (q *Queue) Done(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = slices.DeleteFunc(q.jobs, func(j job) bool { return j.id == id })
}

func (q *Queue) Depth() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.jobs)
}
