package payout

import (
	"context"
	"errors"

	"example.com/payoutd/internal/ledger"
	"example.com/payoutd/internal/rail"
)

type Service struct {
	Store  *Store
	Ledger *ledger.Ledger
	Rails  map[string]rail.Rail
}

func (s *Service) Send(ctx context.Context, id string) error {
	p := s.Store.Get(id)
	if p.State.Final() {
		return nil
	}
	if err := s.Store.Move(p, Sending); err != nil {
		return err
	}
	p.State = Sending
	if err := s.book(p, -p.Cents); err != nil {
		return errors.Join(err, s.Store.Move(p, Failed))
	}
	err := s.Rails[p.Rail].Pay(ctx, rail.Transfer{Destination: p.Destination, Cents: p.Cents, Reference: p.ID})
	if rail.IsTemporary(err) {
		return err
	}
	return errors.Join(err, s.Settle(p, err == nil))
}

func (s *Service) Settle(p Payout, paid bool) error {
	if paid {
		return s.Store.Move(p, Paid)
	}
	if err := s.Store.Move(p, Failed); err != nil {
		return err
	}
	return s.book(p, p.Cents)
}

// Refer hands a payout to the operations team.
func (s *Service) Refer(id string) error {
	p := s.Store.Get(id)
	if p.State.Final() {
		return nil
	}
	return s.Store.Move(p, Review)
}

// Recover picks up the work that a previous process left.
func (s *Service) Recover(enqueue func(string)) (err error) {
	for _, p := range s.Store.All() {
		switch p.State {
		case Queued:
			enqueue(p.ID)
		case Sending:
			err = errors.Join(err, s.Refer(p.ID))
		}
	}
	return err
}

func (s *Service) book(p Payout, cents int64) error {
	return s.Ledger.Post(ledger.Entry{Seller: p.Seller, Cents: cents, Reference: p.ID})
}
