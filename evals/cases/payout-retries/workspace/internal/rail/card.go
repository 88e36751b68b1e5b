package rail

import (
	"context"
	"fmt"
	"net/http"

	"example.com/payoutd/internal/httpx"
)

type Card struct{ Client *httpx.Client }

func (c Card) Pay(ctx context.Context, t Transfer) error {
	status, _, err := c.Client.Post(ctx, "/v2/pushes", t)
	switch {
	case err != nil:
		return Error{err}
	case status == http.StatusCreated:
		return nil
	case status == http.StatusTooManyRequests || status >= 500:
		return Error{fmt.Errorf("card status %d", status)}
	default:
		return Error{fmt.Errorf("card status %d: %w", status, ErrRefused)}
	}
}
