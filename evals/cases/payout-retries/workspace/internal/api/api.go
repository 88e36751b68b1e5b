package api

import (
	"encoding/json"
	"fmt"
	"net/http"

	"example.com/payoutd/internal/ledger"
	"example.com/payoutd/internal/payout"
	"example.com/payoutd/internal/queue"
)

func Handler(service *payout.Service, jobs *queue.Queue) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /earnings", func(w http.ResponseWriter, r *http.Request) {
		var e ledger.Entry
		if json.NewDecoder(r.Body).Decode(&e) != nil || e.Cents <= 0 {
			http.Error(w, "invalid entry", http.StatusBadRequest)
		} else if err := service.Ledger.Post(e); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	mux.HandleFunc("PUT /payouts/{id}", func(w http.ResponseWriter, r *http.Request) {
		var p payout.Payout
		if json.NewDecoder(r.Body).Decode(&p) != nil || p.Cents <= 0 || service.Rails[p.Rail] == nil {
			http.Error(w, "invalid payout", http.StatusBadRequest)
			return
		}
		p.ID, p.State = r.PathValue("id"), ""
		if err := service.Store.Move(p, payout.Queued); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		jobs.Push(p.ID)
	})
	mux.HandleFunc("POST /payouts/{id}/resolve", func(w http.ResponseWriter, r *http.Request) {
		p := service.Store.Get(r.PathValue("id"))
		if p.State != payout.Review {
			http.Error(w, "not in review", http.StatusConflict)
		} else if err := service.Settle(p, r.FormValue("paid") == "true"); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		counts := map[payout.State]int{}
		for _, p := range service.Store.All() {
			counts[p.State]++
		}
		for state, count := range counts {
			fmt.Fprintf(w, "payouts{state=%q} %d\n", state, count)
		}
		fmt.Fprintln(w, "payout_queue_depth", jobs.Depth())
	})
	return mux
}
