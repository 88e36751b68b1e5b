package config

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"time"
)

type Config struct {
	Listen, Data       string
	CardURL, CardToken string
	BankURL, BankToken string
	Workers            int
	Timeout, Lease     time.Duration
}

func env(name, fallback string) string {
	return cmp.Or(os.Getenv("PAYOUTD_"+name), fallback)
}

func Load() (Config, error) {
	workers, workersErr := strconv.Atoi(env("WORKERS", "2"))
	timeout, timeoutErr := time.ParseDuration(env("TIMEOUT", "20s"))
	lease, leaseErr := time.ParseDuration(env("VISIBILITY", "10m"))
	return Config{
		Listen:    env("LISTEN", "127.0.0.1:8440"),
		Data:      env("DATA", "."),
		CardURL:   env("CARD_URL", "https://sandbox.card.example.net"),
		CardToken: env("CARD_TOKEN", ""),
		BankURL:   env("BANK_URL", "https://sandbox.bank.example.net"),
		BankToken: env("BANK_TOKEN", ""),
		Workers:   workers,
		Timeout:   timeout,
		Lease:     lease,
	}, errors.Join(workersErr, timeoutErr, leaseErr)
}
