package payout

import (
	"errors"
	"sync"

	"example.com/payoutd/internal/journal"
)

type State string

const (
	Queued  State = "queued"
	Sending State = "sending"
	Review  State = "review"
	Paid    State = "paid"
	Failed  State = "failed"
)

func (s State) Final() bool { return s == Paid || s == Failed || s == Review }

var ErrConflict = errors.New("payout is in another state")

type Payout struct {
	ID, Seller, Rail, Destination string
	Cents                         int64
	State                         State
}

type Store struct {
	mu      sync.Mutex
	payouts map[string]Payout
	journal *journal.Journal[Payout]
}

func Open(path string) (s *Store, err error) {
	s = &Store{payouts: map[string]Payout{}}
	s.journal, err = journal.Open(path, func(p Payout) { s.payouts[p.ID] = p })
	return s, err
}

func (s *Store) Get(id string) Payout {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.payouts[id]
}

// Move saves p in a new state, provided that the stored state is still p's.
func (s *Store) Move(p Payout, to State) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.payouts[p.ID].State != p.State {
		return ErrConflict
	}
	p.State = to
	if err := s.journal.Append(p); err != nil {
		return err
	}
	s.payouts[p.ID] = p
	return nil
}

func (s *Store) All() (all []Payout) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.payouts {
		all = append(all, p)
	}
	return all
}
