// Package version says which release of kcpedia is running.
package version

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// release is set by the release build:
//
//	-ldflags "-X github.com/kcpedia/kcpedia/internal/version.release=v1.2.3"
var release string

// Info describes a build.
type Info struct {
	// Version is a semantic version with a leading v.
	Version string `json:"version"`
	// Commit and Date are empty when the build had no repository at hand.
	Commit    string `json:"commit,omitempty"`
	Date      string `json:"date,omitempty"`
	GoVersion string `json:"goVersion"`
	Platform  string `json:"platform"`
}

// Get describes the running binary.
func Get() Info { return current() }

// UserAgent returns the User-Agent of one of kcpedia's components.
func UserAgent(component string) string {
	return "kcpedia-" + component + "/" + Get().Version
}

// String returns the build on one line.
func (i Info) String() string {
	details := i.GoVersion + ", " + i.Platform
	if i.Commit != "" {
		details = "commit " + i.Commit[:min(12, len(i.Commit))] + ", " + details
	}
	return i.Version + " (" + details + ")"
}

var current = sync.OnceValue(func() Info {
	info := Info{Version: "v0.0.0-dev", GoVersion: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		if v := build.Main.Version; v != "" && v != "(devel)" {
			info.Version = v
		}
		for _, setting := range build.Settings {
			switch setting.Key {
			case "vcs.revision":
				info.Commit = setting.Value
			case "vcs.time":
				info.Date = setting.Value
			}
		}
	}
	if release != "" {
		info.Version = release
	}
	return info
})
