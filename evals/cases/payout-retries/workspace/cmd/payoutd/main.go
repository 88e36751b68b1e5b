package main

import (
	"context"
	"log"
	"net/http"
	"os/signal"
	"path/filepath"
	"syscall"

	"example.com/payoutd/internal/api"
	"example.com/payoutd/internal/config"
	"example.com/payoutd/internal/httpx"
	"example.com/payoutd/internal/ledger"
	"example.com/payoutd/internal/payout"
	"example.com/payoutd/internal/queue"
	"example.com/payoutd/internal/rail"
	"example.com/payoutd/internal/worker"
)

func main() {
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	books, err := ledger.Open(filepath.Join(cfg.Data, "ledger.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	store, err := payout.Open(filepath.Join(cfg.Data, "payouts.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	service := &payout.Service{Store: store, Ledger: books, Rails: map[string]rail.Rail{
		"card": rail.Card{Client: httpx.New(cfg.CardURL, cfg.CardToken, cfg.Timeout)},
		"bank": rail.Bank{Client: httpx.New(cfg.BankURL, cfg.BankToken, cfg.Timeout)},
	}}
	jobs := queue.New(cfg.Lease)
	if err := service.Recover(jobs.Push); err != nil {
		log.Fatal(err)
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	go func() { log.Fatal(http.ListenAndServe(cfg.Listen, api.Handler(service, jobs))) }()
	worker.Run(ctx, cfg.Workers, jobs, service)
}
