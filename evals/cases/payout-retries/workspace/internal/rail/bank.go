package rail

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"example.com/payoutd/internal/httpx"
)

type Bank struct{ Client *httpx.Client }

func (b Bank) Pay(ctx context.Context, t Transfer) error {
	status, body, err := b.Client.Post(ctx, "/transfers", t)
	if err != nil {
		return Error{err}
	}
	if status != http.StatusOK {
		return Error{fmt.Errorf("bank status %d", status)}
	}
	var reply struct{ Code string }
	if err := json.Unmarshal(body, &reply); err != nil {
		return Error{err}
	}
	switch reply.Code {
	case "00":
		return nil
	case "14", "46", "61":
		return Error{fmt.Errorf("bank code %s: %w", reply.Code, ErrRefused)}
	default:
		return Error{fmt.Errorf("bank code %s", reply.Code)}
	}
}
