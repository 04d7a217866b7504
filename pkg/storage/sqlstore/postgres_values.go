package sqlstore

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// pgx looks up a plan for every value that it encodes, which costs far more than the encoding.
// So the types that the rows of objects have are written here, in Postgres's binary format.

// appendBinary appends a value of a column's type, or returns nil for a null.
func appendBinary(data []byte, types *pgtype.Map, oid uint32, value any) ([]byte, error) {
	switch value := value.(type) {
	case *string:
		if oid == pgtype.TextOID {
			return append(data, *value...), nil
		}
	case *int64:
		if oid == pgtype.Int8OID {
			return binary.BigEndian.AppendUint64(data, uint64(*value)), nil
		}
	case *int32:
		if oid == pgtype.Int4OID {
			return binary.BigEndian.AppendUint32(data, uint32(*value)), nil
		}
	case *bool:
		if *value {
			return append(data, 1), nil
		}
		return append(data, 0), nil
	case *time.Time:
		return appendTime(data, value), nil
	case **time.Time:
		return appendTime(data, *value), nil
	case *[]byte:
		if *value == nil {
			return nil, nil
		} else if oid == pgtype.JSONBOID {
			const jsonbVersion = 1
			data = append(data, jsonbVersion)
		}
		return append(data, *value...), nil
	case []int64:
		if value != nil && oid == pgtype.Int8ArrayOID {
			return appendIntegers(data, value), nil
		}
	}
	return types.Encode(oid, pgtype.BinaryFormatCode, value, data)
}

// postgresEpoch is the start of the year 2000, in Unix microseconds.
const postgresEpoch = 946_684_800_000_000

func appendTime(data []byte, t *time.Time) []byte {
	if t == nil {
		return nil
	}
	return binary.BigEndian.AppendUint64(data, uint64(t.UnixMicro()-postgresEpoch))
}

const arrayHeaderBytes = 20

// appendArrayHeader begins an array that has one dimension, no nulls, and the first index 1.
func appendArrayHeader(data []byte, element uint32, length int) []byte {
	for _, field := range [...]uint32{1, 0, element, uint32(length), 1} {
		data = binary.BigEndian.AppendUint32(data, field)
	}
	return data
}

func appendIntegers(data []byte, integers []int64) []byte {
	data = slices.Grow(data, arrayHeaderBytes+12*len(integers))
	data = appendArrayHeader(data, pgtype.Int8OID, len(integers))
	for _, integer := range integers {
		data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(data, 8), uint64(integer))
	}
	return data
}

func appendTexts(data []byte, texts []string) []byte {
	size := arrayHeaderBytes
	for _, text := range texts {
		size += 4 + len(text)
	}
	data = appendArrayHeader(slices.Grow(data, size), pgtype.TextOID, len(texts))
	for _, text := range texts {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(text))), text...)
	}
	return data
}
