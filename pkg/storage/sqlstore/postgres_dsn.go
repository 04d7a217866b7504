package sqlstore

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

func parsePostgresDSN(dsn string) (*pgx.ConnConfig, error) {
	// With one of these characters in it, a part of the password is read as the
	// host or the database, and would be printed as such.
	_, rest, _ := strings.Cut(dsn, "://")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if _, err := url.PathUnescape(rest[:at]); err != nil || strings.ContainsAny(rest[:at], "/?#@ ") {
			return nil, errors.New("percent-encode each @, /, ?, #, % and space in the user, the password and the parameters (@ is %40)")
		}
	}
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		// pgx quotes the DSN, between backticks and sometimes again in the cause.
		cause := err.Error()
		if end := strings.LastIndex(cause, "`: "); end >= 0 {
			cause = cause[end+3:]
		}
		if strings.Contains(cause, "://") || strings.Contains(cause, "password") {
			cause = "it is not a valid URL"
		}
		return nil, fmt.Errorf("%s; the form is postgres://USER:PASSWORD@HOST:PORT/DATABASE", cause)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	// A primary that vanishes sends no reset. Keep-alives notice within 20 s.
	dialer := net.Dialer{
		Timeout:         config.ConnectTimeout,
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: 5 * time.Second, Count: 3},
	}
	config.DialFunc = dialer.DialContext
	return config, nil
}

func postgresName(config *pgx.ConnConfig) string {
	hosts := []string{net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))}
	for _, other := range config.Fallbacks {
		hosts = append(hosts, net.JoinHostPort(other.Host, strconv.Itoa(int(other.Port))))
	}
	return "postgres://" + config.User + "@" + strings.Join(slices.Compact(hosts), ",") + "/" + config.Database
}
