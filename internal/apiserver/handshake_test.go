package apiserver

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestConnectionsThatShakeHandsAsideAreServedAndRefusedLikeTheFirst(t *testing.T) {
	// This server only lends its certificate, and a client that trusts it.
	lender := httptest.NewUnstartedServer(nil)
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	client := lender.Client()

	plain, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	first, address := &handshakeListener{Listener: plain}, plain.Addr().String()
	server := &http.Server{
		TLSConfig: lender.TLS.Clone(), ReadHeaderTimeout: 2 * time.Second, ErrorLog: log.New(io.Discard, "", 0),
		Handler: withHandshakesAside(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.Proto+" "+tls.VersionName(r.TLS.Version))
		}), first),
	}
	go func() { _ = server.Serve(tls.NewListener(first, server.TLSConfig)) }()
	defer server.Close()

	want := func(url, text string) {
		t.Helper()
		defer client.CloseIdleConnections()
		response, err := client.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), text) {
			t.Errorf("%s answered %q, want %q", url, body, text)
		}
	}
	want("https://"+address, "HTTP/2.0 TLS 1.3")
	if first.second.Load() == nil {
		t.Fatal("the first request has started no second listener")
	}

	silent, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	want("https://"+address, "HTTP/2.0 TLS 1.3")
	want("http://"+address, "HTTP request to an HTTPS server")
	if _, err := silent.Read(make([]byte, 1)); err == nil {
		t.Error("a client that never shook hands was answered")
	}

	if err := server.Shutdown(t.Context()); err != nil || first.second.Load().open.Err() == nil {
		t.Errorf("the second listener has outlived a shutdown, which returned %v", err)
	}
}
