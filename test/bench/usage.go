package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kcpedia/kcpedia/test/env"
)

const notMeasured = "not measured"

// usage is what a running process has taken. It is zero where there is no /proc.
type usage struct {
	// peak is the most bytes that it has had resident.
	peak int
	cpu  time.Duration
}

func usageOf(process *env.Process) usage { return usage{peakBytes(process), cpuTime(process)} }

func (u usage) String() string { return megabytes(u.peak) + ", " + seconds(u.cpu) }

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func peakBytes(process *env.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	found := highWaterMark.FindSubmatch(status)
	if found == nil {
		return 0
	}
	kibibytes, _ := strconv.Atoi(string(found[1]))
	return kibibytes * 1024
}

func peakMemory(process *env.Process) string { return megabytes(peakBytes(process)) }

// cpuTime returns the CPU time of a process and of its children, also those that have ended.
func cpuTime(process *env.Process) (sum time.Duration) {
	const tick = 10 * time.Millisecond
	pid := strconv.Itoa(process.PID())
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		content, _ := os.ReadFile(file)
		stat := string(content)
		// After the name come the state and the parent, and ten fields on the four times. See proc_pid_stat(5).
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if len(fields) < 15 || fields[1] != pid && !strings.HasPrefix(stat, pid+" ") {
			continue
		}
		for _, field := range fields[11:15] {
			ticks, _ := strconv.Atoi(field)
			sum += time.Duration(ticks) * tick
		}
	}
	return sum
}

func megabytes(bytes int) string {
	if bytes == 0 {
		return notMeasured
	}
	return fmt.Sprintf("%d MB", bytes/1e6)
}
