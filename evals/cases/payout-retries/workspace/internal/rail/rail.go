// Package rail moves money through a provider.
package rail

import (
	"context"
	"errors"
)

var ErrRefused = errors.New("refused by the provider")

type Transfer struct {
	Destination string `json:"destination"`
	Cents       int64  `json:"amount"`
	Reference   string `json:"reference"`
}

type Rail interface {
	Pay(context.Context, Transfer) error
}

// Error wraps whatever went wrong in a call to a provider.
type Error struct{ Cause error }

func (e Error) Error() string { return e.Cause.Error() }
func (e Error) Unwrap() error { return e.Cause }

func IsTemporary(err error) bool {
	return errors.As(err, &Error{}) && !errors.Is(err, ErrRefused)
}
