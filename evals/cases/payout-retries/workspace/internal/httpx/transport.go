package httpx

import (
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"net/http"
)

const correlation = "X-Correlation-Id"

type step func(*http.Request) (*http.Response, error)

func (s step) RoundTrip(r *http.Request) (*http.Response, error) { return s(r.Clone(r.Context())) }

func idempotent(next http.RoundTripper) step {
	return func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodPost {
			r.Header.Set("Idempotency-Key", r.Header.Get(correlation))
		}
		return next.RoundTrip(r)
	}
}

func authorized(token string, next http.RoundTripper) step {
	return func(r *http.Request) (*http.Response, error) {
		r.Header.Set("Authorization", "Bearer "+token)
		return next.RoundTrip(r)
	}
}

func traced(next http.RoundTripper) step {
	return func(r *http.Request) (*http.Response, error) {
		id := make([]byte, 16)
		if _, err := rand.Read(id); err != nil {
			return nil, err
		}
		r.Header.Set(correlation, hex.EncodeToString(id))
		slog.Info("provider call", "host", r.URL.Host, "id", r.Header.Get(correlation))
		return next.RoundTrip(r)
	}
}
