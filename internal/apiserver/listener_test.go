package apiserver

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener whose connections have no buffer, so that each read is one write.
type pipes struct {
	net.Listener
	client net.Conn
}

func (p *pipes) Accept() (server net.Conn, err error) {
	server, p.client = net.Pipe()
	return server, nil
}

func connect(t *testing.T, l listener) (server, client net.Conn) {
	t.Helper()
	server, err := l.Accept()
	if err != nil {
		t.Fatal(err)
	}
	return server, l.Listener.(*pipes).client
}

// wantWrites writes records of some sizes, and checks what the client gets at each read.
func wantWrites(t *testing.T, l listener, records, want []int) {
	t.Helper()
	server, client := connect(t, l)
	sent := make(chan []byte)
	go func() {
		var all []byte
		for i, size := range records {
			record := bytes.Repeat([]byte{byte(i)}, size)
			if n, err := server.Write(record); n != size || err != nil {
				t.Errorf("wrote %d of %d bytes: %v", n, size, err)
			}
			all = append(all, record...)
		}
		sent <- all
	}()
	var sizes []int
	var received []byte
	for range want {
		buffer := make([]byte, 2*gatherSize)
		n, err := client.Read(buffer)
		if err != nil {
			t.Fatal(err)
		}
		sizes, received = append(sizes, n), append(received, buffer[:n]...)
	}
	if !slices.Equal(sizes, want) {
		t.Fatalf("records of %v bytes were sent as %v, want %v", records, sizes, want)
	}
	if !bytes.Equal(received, <-sent) {
		t.Errorf("records of %v bytes have changed on their way", records)
	}
}

func TestFullRecordsAreSentTogetherAndNoneIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newListener(&pipes{})
		// Each buffer is used more than once.
		for range maxGathering {
			wantWrites(t, l, []int{10, 20}, []int{10, 20})
			wantWrites(t, l, []int{10, fullRecord, fullRecord, 20, 30}, []int{10, 2*fullRecord + 20, 30})
			wantWrites(t, l, slices.Repeat([]int{fullRecord}, gatherSize/fullRecord+2), []int{gatherSize, 2 * fullRecord})
		}
	})
}

func TestStalledClientsHoldFewBuffersAndAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newListener(&pipes{})
		var server, client net.Conn
		for range maxGathering {
			server, client = connect(t, l)
			if _, err := server.Write(make([]byte, fullRecord)); err != nil {
				t.Fatal(err)
			}
		}
		wantWrites(t, l, []int{fullRecord, 10}, []int{fullRecord, 10})

		time.Sleep(stallTimeout + time.Second)
		if _, err := server.Write([]byte("more")); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("a write after records were lost: got %v", err)
		}
		if _, err := client.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the client's read: got %v, want the end of the connection", err)
		}
		wantWrites(t, l, []int{fullRecord, 10}, []int{fullRecord + 10})
	})
}

func TestAWriteMayStallForTheTimeoutWhateverCameBeforeIt(t *testing.T) {
	for name, before := range map[string]func(net.Conn) error{
		"another write":    func(net.Conn) error { return nil },
		"a short pause":    func(net.Conn) error { time.Sleep(stallSlack); return nil },
		"a long pause":     func(net.Conn) error { time.Sleep(time.Hour); return nil },
		"no deadline":      func(c net.Conn) error { return c.SetDeadline(time.Time{}) },
		"none for a write": func(c net.Conn) error { return c.SetWriteDeadline(time.Time{}) },
	} {
		synctest.Test(t, func(t *testing.T) {
			server, client := connect(t, newListener(&pipes{}))
			go func() { _, _ = client.Read(make([]byte, 1)) }()
			if _, err := server.Write([]byte{1}); errors.Join(err, before(server)) != nil {
				t.Fatalf("the first write failed: %v", err)
			}
			start := time.Now()
			_, err := server.Write([]byte{2})
			if took := time.Since(start); !errors.Is(err, os.ErrDeadlineExceeded) || took < stallTimeout-stallSlack || took > stallTimeout {
				t.Errorf("after %s: got %v in %v", name, err, took)
			}
		})
	}
}
