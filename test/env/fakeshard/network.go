package fakeshard

import (
	"hash/crc32"
	"net"
	"time"

	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/simulated"
)

// network is where shards listen.
type network interface {
	FreePort() (int, error)
	Listen(address string) (net.Listener, error)
	// latency is how long a watch waits before it sends what has changed.
	latency(watch string) time.Duration
}

type loopback struct{}

func (loopback) FreePort() (int, error)                      { return proc.FreePort() }
func (loopback) Listen(address string) (net.Listener, error) { return proc.Listen(address) }
func (loopback) latency(string) time.Duration                { return 0 }

type memoryNetwork struct{ simulated.Network }

// latency differs between watches, so that a client hears of a write to several
// resources in an order that is the same in every run.
func (*memoryNetwork) latency(watch string) time.Duration {
	return 1 + time.Duration(crc32.ChecksumIEEE([]byte(watch)))%time.Millisecond
}
