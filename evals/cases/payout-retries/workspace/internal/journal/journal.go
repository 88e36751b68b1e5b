// Package journal keeps records as lines of JSON.
package journal

import (
	"encoding/json"
	"os"
)

type Journal[T any] struct{ file *os.File }

// Open replays the records already in the file.
func Open[T any](path string, replay func(T)) (*Journal[T], error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(file); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			file.Close()
			return nil, err
		}
		replay(record)
	}
	return &Journal[T]{file}, nil
}

func (j *Journal[T]) Append(record T) error {
	if err := json.NewEncoder(j.file).Encode(record); err != nil {
		return err
	}
	return j.file.Sync()
}
