package play

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/goban/sgf"
)

//go:embed static/*.html static/*.css static/*.js static/*.svg
var static embed.FS

const (
	// maxAction bounds the body of an action.
	maxAction = 1 << 20
	// viewPause is the least time between two views that nobody has asked for.
	viewPause = 25 * time.Millisecond
)

// A Server offers a session to browsers on this machine.
type Server struct {
	session  *Session
	listener net.Listener
	token    string
}

// Listen takes a port on the loopback address; 0 is any.
func Listen(session *Session, port int) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	return &Server{session, listener, strings.ToLower(rand.Text())}, nil
}

// URL returns the page's address. Whoever knows it controls the engine.
func (s *Server) URL() string { return fmt.Sprintf("http://%v/%s/", s.listener.Addr(), s.token) }

// Serve answers browsers and runs the engine until ctx ends. It closes the player.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second}
	var workers sync.WaitGroup
	workers.Go(func() { s.session.work(ctx) })
	workers.Go(func() { s.session.saveClock(ctx) })
	workers.Go(func() {
		<-ctx.Done()
		_ = server.Close()           // it closes what it can
		_ = s.session.player.Close() // which ends a job that does not heed a stop
	})
	err := server.Serve(s.listener)
	cancel()
	workers.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, s.session.close())
}

// guard keeps other sites out. The Host stops a name that was pointed at this
// machine, the Origin stops a page from elsewhere, and the token stops the rest.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")

		name, _, _ := strings.Cut(r.Host, ":") // a tunnel may have another port
		origin := r.Header.Get("Origin")
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case name != "127.0.0.1" && name != "localhost", origin != "" && origin != "http://"+r.Host:
			http.Error(w, "gke play answers only its own page", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that gke play has printed.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) routes() http.Handler {
	files, _ := fs.Sub(static, "static") // it is embedded
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		page, _ := fs.ReadFile(files, "index.html")
		_, _ = w.Write(bytes.Replace(page, []byte("<defs></defs>"), []byte(draw.Definitions), 1))
	})
	mux.HandleFunc("GET /{file}", func(w http.ResponseWriter, r *http.Request) {
		// Windows' registry often has another type, and browsers then refuse the script.
		if filepath.Ext(r.URL.Path) == ".js" {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		http.ServeFileFS(w, r, files, r.PathValue("file"))
	})
	mux.HandleFunc("GET /events", s.events)
	mux.HandleFunc("GET /saved", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.session.store.described()) })
	mux.HandleFunc("GET /games", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.session.headings()) })
	mux.HandleFunc("GET /record.sgf", s.download(".sgf", func() ([]byte, error) { return s.session.marshal(), nil }))
	mux.HandleFunc("GET /review.html", s.download(".html", func() ([]byte, error) {
		study := s.session.gameReview()
		if study == nil {
			return nil, errors.New("the review has not come to its end")
		}
		return study.HTML()
	}))
	mux.HandleFunc("POST /action", s.post(maxAction, func(_ *http.Request, body []byte) error {
		var a action
		if err := json.Unmarshal(body, &a); err != nil {
			return err
		}
		return s.session.do(a)
	}))
	mux.HandleFunc("POST /upload", s.post(sgf.MaxFileSize, func(r *http.Request, body []byte) error {
		return s.session.upload(r.URL.Query().Get("name"), body)
	}))
	return mux
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = encode(w, value) // the page has gone
}

// encode writes one line. Markup is most of a view, and would grow by half if it were escaped.
func encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// post answers with the new view, or with the reason for a refusal as plain text.
func (s *Server) post(limit int64, do func(*http.Request, []byte) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body []byte
		var err error = &http.MaxBytesError{}
		if r.ContentLength <= limit {
			body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		}
		if errors.As(err, new(*http.MaxBytesError)) {
			http.Error(w, fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20), http.StatusRequestEntityTooLarge)
			return
		} else if err == nil {
			err = do(r, body)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		v, _ := s.session.view()
		writeJSON(w, v)
	}
}

// download sends a file that is made with the session's lock.
func (s *Server) download(extension string, content func() ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		s.session.mu.Lock()
		name := strings.TrimSuffix(filepath.Base(s.session.file.Path), filepath.Ext(s.session.file.Path)) + extension
		data, err := content()
		s.session.mu.Unlock()
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		_, _ = w.Write(data)
	}
}

// events sends each new view as a server-sent event. A slow page misses some.
func (s *Server) events(w http.ResponseWriter, r *http.Request) {
	s.session.watch(+1)
	defer s.session.watch(-1)
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		v, news := s.session.view()
		_, _ = io.WriteString(w, "retry: 1000\ndata: ")
		_ = encode(w, v)
		_, _ = io.WriteString(w, "\n")
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		time.Sleep(viewPause)
		select {
		case <-news:
		case <-r.Context().Done():
			return
		}
	}
}
