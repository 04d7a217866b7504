package kcp

import (
	"bytes"
	"encoding/csv"
	"os"
	"strings"
)

// Token is a static bearer token and the identity that it proves.
type Token struct {
	Token  string
	User   string
	Groups []string
}

func writeTokens(path string, tokens []Token) error {
	var records [][]string
	for _, t := range tokens {
		record := []string{t.Token, t.User, "uid-" + t.User}
		if len(t.Groups) > 0 {
			record = append(record, strings.Join(t.Groups, ","))
		}
		records = append(records, record)
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(records); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o600)
}
