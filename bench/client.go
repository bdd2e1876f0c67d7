package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A form is a request's body as a browser encodes it.
type form string

// open sends a request, with body as JSON unless it is bytes or a form, and returns the body of a successful response.
func (r *rig) open(ctx context.Context, method, url string, body any) (io.ReadCloser, error) {
	var payload bytes.Buffer
	kind := "application/json"
	if file, is := body.([]byte); is {
		payload.Write(file)
	} else if fields, is := body.(form); is {
		payload.WriteString(string(fields))
		kind = "application/x-www-form-urlencoded"
	} else if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, &payload)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.token)
	request.Header.Set("Content-Type", kind)
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		detail, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // The status is the error; this only adds to it.
		return nil, fmt.Errorf("%s %s: %s: %s", method, request.URL.Path, response.Status, bytes.TrimSpace(detail))
	}
	return response.Body, nil
}

func (r *rig) fetch(ctx context.Context, method, url string, body any) ([]byte, error) {
	stream, err := r.open(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

// call decodes the response into reply, unless that is nil.
func (r *rig) call(ctx context.Context, method, url string, body, reply any) error {
	data, err := r.fetch(ctx, method, url, body)
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(data, reply)
}

// latency returns the median time of a request in milliseconds. Each response must contain want.
func latency(want string, request func(n int) ([]byte, error)) (float64, error) {
	times := make([]float64, 15)
	for n := range times {
		began := time.Now()
		data, err := request(n)
		times[n] = milliseconds(time.Since(began))
		if err != nil {
			return 0, err
		}
		if !strings.Contains(string(data), want) {
			return 0, fmt.Errorf("the response lacks %q: %.200s", want, data)
		}
	}
	return median(times), nil
}

// A modelCall is a line of the simulator's log. Its times are epoch milliseconds.
type modelCall struct {
	ID      string  `json:"id"`
	Turn    int     `json:"turn"`
	Start   float64 `json:"start_ms"`
	End     float64 `json:"end_ms"`
	Outcome string  `json:"outcome"`
	Bytes   int     `json:"bytes"`
}

func (r *rig) modelCalls(ctx context.Context) (calls []modelCall, err error) {
	err = r.call(ctx, http.MethodGet, r.simURL+"/_log", nil, &calls)
	return calls, err
}

// awaitModelCalls returns the simulator's log once it satisfies ready.
func (r *rig) awaitModelCalls(ctx context.Context, ready func([]modelCall) bool) (calls []modelCall, err error) {
	err = r.poll(ctx, 5*time.Millisecond, func() (bool, error) {
		calls, err = r.modelCalls(ctx)
		return err == nil && ready(calls), err
	})
	return calls, err
}

func (r *rig) forgetModelCalls(ctx context.Context) error {
	return r.call(ctx, http.MethodPost, r.simURL+"/_reset", nil, nil)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// now is on the clock of the simulator's log.
func now() float64 { return float64(time.Now().UnixMicro()) / 1000 }
