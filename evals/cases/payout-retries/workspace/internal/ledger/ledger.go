// Package ledger tracks what we owe each seller.
package ledger

import (
	"errors"
	"sync"

	"example.com/payoutd/internal/journal"
)

var ErrInsufficient = errors.New("insufficient balance")

type Entry struct {
	Seller    string
	Cents     int64
	Reference string
}

type Ledger struct {
	mu       sync.Mutex
	balances map[string]int64
	journal  *journal.Journal[Entry]
}

func Open(path string) (l *Ledger, err error) {
	l = &Ledger{balances: map[string]int64{}}
	l.journal, err = journal.Open(path, func(e Entry) { l.balances[e.Seller] += e.Cents })
	return l, err
}

func (l *Ledger) Post(e Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.balances[e.Seller]+e.Cents < 0 {
		return ErrInsufficient
	}
	if err := l.journal.Append(e); err != nil {
		return err
	}
	l.balances[e.Seller] += e.Cents
	return nil
}

func (l *Ledger) Balance(seller string) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.balances[seller]
}
