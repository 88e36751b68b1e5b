package payout

import (
	"context"
	"errors"
	"testing"

	"example.com/payoutd/internal/ledger"
	"example.com/payoutd/internal/rail"
)

type fixedRail struct{ err error }

func (r fixedRail) Pay(context.Context, rail.Transfer) error { return r.err }

func TestSendingTwiceSettlesOnce(t *testing.T) {
	for _, want := range []struct {
		err     error
		state   State
		balance int64
	}{
		{nil, Paid, 700},
		{rail.Error{Cause: rail.ErrRefused}, Failed, 1000},
	} {
		books, booksErr := ledger.Open(t.TempDir() + "/ledger")
		store, storeErr := Open(t.TempDir() + "/payouts")
		if err := errors.Join(booksErr, storeErr); err != nil {
			t.Fatal(err)
		}
		books.Post(ledger.Entry{Seller: "s1", Cents: 1000})
		store.Move(Payout{ID: "p1", Seller: "s1", Rail: "card", Cents: 300}, Queued)
		service := Service{store, books, map[string]rail.Rail{"card": fixedRail{want.err}}}
		service.Send(context.Background(), "p1")
		service.Send(context.Background(), "p1")
		if state, balance := store.Get("p1").State, books.Balance("s1"); state != want.state || balance != want.balance {
			t.Errorf("got %s and %d, want %s and %d", state, balance, want.state, want.balance)
		}
	}
}
