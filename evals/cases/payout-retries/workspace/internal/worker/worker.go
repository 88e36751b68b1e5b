package worker

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"example.com/payoutd/internal/payout"
	"example.com/payoutd/internal/queue"
	"example.com/payoutd/internal/rail"
)

// Run works until ctx ends, then lets the jobs in hand finish.
func Run(ctx context.Context, workers int, jobs *queue.Queue, service *payout.Service) {
	var group sync.WaitGroup
	for range workers {
		group.Add(1)
		go func() {
			defer group.Done()
			for ctx.Err() == nil {
				if id, ok := jobs.Take(time.Now()); ok {
					process(context.WithoutCancel(ctx), service, id)
					jobs.Done(id)
				} else {
					time.Sleep(250 * time.Millisecond)
				}
			}
		}()
	}
	group.Wait()
}

func process(ctx context.Context, service *payout.Service, id string) {
	err := service.Send(ctx, id)
	if rail.IsTemporary(err) {
		slog.Warn("payout needs review", "id", id, "cause", err)
		err = service.Refer(id)
	}
	if err != nil {
		slog.Error("payout not sent", "id", id, "cause", err)
	}
}
