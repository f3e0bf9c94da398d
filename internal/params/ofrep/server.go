package ofrep

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const maxRequest = 1 << 20

// An Evaluator returns every flag's value in a context, in a stable order, or says why the context is invalid.
type Evaluator func(Context) ([]Flag, error)

// Handler serves BulkPath and the paths under it.
func Handler(evaluate Evaluator) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+BulkPath, evaluate.serveBulk)
	mux.HandleFunc("POST "+BulkPath+"/{key...}", evaluate.serveOne)
	return mux
}

func (e Evaluator) serveOne(w http.ResponseWriter, r *http.Request) {
	key := r.PathValue("key")
	flags, failure := e.flagsFor(w, r)
	if failure != nil {
		failure.Key = key
		reply(w, http.StatusBadRequest, failure)
		return
	}
	for _, flag := range flags {
		if flag.Key == key {
			reply(w, http.StatusOK, &flag)
			return
		}
	}
	reply(w, http.StatusNotFound, &Flag{Key: key, ErrorCode: "FLAG_NOT_FOUND", ErrorDetails: "no parameter has that name"})
}

func (e Evaluator) serveBulk(w http.ResponseWriter, r *http.Request) {
	flags, failure := e.flagsFor(w, r)
	if failure != nil {
		reply(w, http.StatusBadRequest, failure)
		return
	}
	bulk, hash := &bulkReply{flags}, sha256.New()
	_ = json.NewEncoder(hash).Encode(bulk) // reply reports a failure
	etag := fmt.Sprintf(`"%x"`, hash.Sum(nil)[:16])
	w.Header().Set("ETag", etag)
	if strings.Contains(r.Header.Get("If-None-Match"), etag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	reply(w, http.StatusOK, bulk)
}

func (e Evaluator) flagsFor(w http.ResponseWriter, r *http.Request) (flags []Flag, failure *Flag) {
	var request evaluationRequest
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil || json.Unmarshal(body, &request) != nil {
		return nil, &Flag{ErrorCode: "PARSE_ERROR", ErrorDetails: `the body must be JSON of at most 1 MiB: {"context": {...}}`}
	}
	if request.Context.Text(TargetingKey) == "" {
		return nil, &Flag{ErrorCode: "TARGETING_KEY_MISSING", ErrorDetails: "the context needs a " + TargetingKey}
	}
	if flags, err = e(request.Context); err != nil {
		return nil, &Flag{ErrorCode: "INVALID_CONTEXT", ErrorDetails: err.Error()}
	}
	return flags, nil
}

func reply[T Flag | bulkReply](w http.ResponseWriter, status int, message *T) {
	body, err := json.Marshal(message)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client has gone
}
