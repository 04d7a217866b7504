package proc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// The range is below the kernel's ephemeral ports, so that no outgoing
// connection takes a server's port while that server is stopped.
const (
	firstPort = 15000
	lastPort  = 32000
)

// reservations keeps the sockets of FreePort from being collected.
var reservations struct {
	sync.Mutex
	sockets []net.PacketConn
}

// FreePort returns a loopback TCP port that no other caller, in this process
// or another, gets while this process lives. The UDP port of the same number
// is the lock.
func FreePort() (int, error) {
	var err error
	for range 200 {
		port := firstPort + rand.IntN(lastPort-firstPort)
		if err = reserve(port); err == nil {
			return port, nil
		}
	}
	return 0, fmt.Errorf("find a free port: %w", err)
}

// FreePorts sets each of its arguments to a FreePort.
func FreePorts(ports ...*int) (err error) {
	for _, port := range ports {
		if *port, err = FreePort(); err != nil {
			return err
		}
	}
	return nil
}

// Addr is the loopback address with that port.
func Addr(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// Listen waits for a while if the address is in use. A socket that has just been
// closed lives on in any child that another test is starting, until that runs its program.
func Listen(address string) (net.Listener, error) {
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		listener, err := net.Listen("tcp", address)
		if !errors.Is(err, syscall.EADDRINUSE) || time.Since(start) > 10*time.Second {
			return listener, err
		}
	}
}

func reserve(port int) error {
	lock, err := net.ListenPacket("udp4", Addr(port))
	if err != nil {
		return err
	}
	probe, err := net.Listen("tcp4", Addr(port))
	if err != nil {
		_ = lock.Close()
		return err
	}
	reservations.Lock()
	defer reservations.Unlock()
	reservations.sockets = append(reservations.sockets, lock)
	return probe.Close()
}
