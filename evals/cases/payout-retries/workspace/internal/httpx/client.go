// Package httpx is the HTTP client shared by all rails.
package httpx

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

type Client struct {
	base string
	http *http.Client
}

func New(base, token string, timeout time.Duration) *Client {
	transport := traced(authorized(token, idempotent(http.DefaultTransport)))
	return &Client{base, &http.Client{Transport: transport, Timeout: timeout}}
}

// Post sends JSON and returns the status and body of the reply.
func (c *Client) Post(ctx context.Context, path string, payload any) (int, []byte, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return response.StatusCode, reply, err
}
